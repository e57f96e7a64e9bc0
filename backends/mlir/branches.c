// Control flow as blocks and branches of the llvm dialect.
#include "backends/mlir/printer.h"

typedef struct {
    const char *head, *end;
} Label;

static void print_block(Printer *printer, Label *labels, const Block *block);

static const char *new_block(Printer *printer, const char *name) {
    return format("^%s", claim(&printer->namer, name));
}

static void enter(Printer *printer, const char *block, InstructionList parameters) {
    const char *list = mlir_parameters(printer, parameters);
    code_add(&printer->body, NULL, *list ? "%s(%s):" : "%s%s:", block, list);
}

static void branch_to(Printer *printer, const char *block, InstructionList values) {
    if (!values.count) mlir_line(printer, "llvm.br %s", block);
    else
        mlir_line(printer, "llvm.br %s(%s : %s)", block, joined(mlir_values(printer, values), ", "),
                  mlir_types(values));
}

static void print_return(Printer *printer, const Instruction *value) {
    if (!value) mlir_line(printer, "llvm.return");
    else
        mlir_line(printer, "llvm.return %s : %s", mlir_value(printer, value),
                  mlir_type(value->type));
}

// Branches on the condition, and enters the first way.
static void fork_on(Printer *printer, const char *condition, const char *name, const char *other) {
    const char *first = new_block(printer, name);
    mlir_line(printer, "llvm.cond_br %s, %s, %s", condition, first, other);
    enter(printer, first, (InstructionList){0});
}

static void print_label(Printer *printer, Label *labels, const Instruction *label) {
    Label *own = &labels[label->id];
    InstructionList operands = label->operands, parameters = label->blocks[0]->parameters;
    own->end = new_block(printer, "done");
    if (label->op == IR_IF) {
        const char *otherwise = new_block(printer, "else");
        fork_on(printer, mlir_value(printer, operands.items[0]), "then", otherwise);
        print_block(printer, labels, label->blocks[0]);
        enter(printer, otherwise, (InstructionList){0});
    } else if (label->op != IR_BLOCK) {
        own->head = new_block(printer, "loop");
        branch_to(printer, own->head, (InstructionList){operands.items, parameters.count, 0});
        enter(printer, own->head, parameters);
    }
    if (label->op == IR_FOR)
        fork_on(printer,
                mlir_let(printer, "more", "llvm.icmp \"slt\" %s, %s : i64",
                         mlir_value(printer, parameters.items[0]),
                         mlir_value(printer, operands.items[1])),
                "body", own->end);
    print_block(printer, labels, label->blocks[label->op == IR_IF]);
    enter(printer, own->end, label->results);
}

static void print_jump(Printer *printer, const Label *labels, const Instruction *jump) {
    const Label *label = &labels[jump->target->id];
    if (jump->target->op != IR_FOR) {
        branch_to(printer, jump->op == IR_LEAVE ? label->end : label->head, jump->operands);
        return;
    }
    const char *counter = mlir_value(printer, jump->target->blocks[0]->parameters.items[0]);
    mlir_line(printer, "llvm.br %s(%s : i64)", label->head,
              mlir_let(printer, "next", "llvm.add %s, %s : i64", counter,
                       mlir_constant(printer, "1", "i64")));
}

static void print_check(Printer *printer, const Instruction *check) {
    const char *rest = new_block(printer, "checked");
    fork_on(printer, mlir_value(printer, check->operands.items[0]), "failed", rest);
    print_return(printer, check->operands.items[1]);
    enter(printer, rest, (InstructionList){0});
}

static void print_block(Printer *printer, Label *labels, const Block *block) {
    EACH (instruction, block->instructions) {
        printer->origin = instruction->origin;
        InstructionList operands = instruction->operands;
        if (instruction->blocks[0]) print_label(printer, labels, instruction);
        else if (instruction->op == IR_CHECK) print_check(printer, instruction);
        else if (instruction->op == IR_UNREACHABLE) mlir_line(printer, "llvm.unreachable");
        else if (instruction->op == IR_RETURN)
            print_return(printer, operands.count ? operands.items[0] : NULL);
        else if (ir_is_terminator(instruction)) print_jump(printer, labels, instruction);
        else mlir_operation(printer, instruction);
    }
}

void print_branches(Printer *printer, const IrFunction *function) {
    print_block(printer, NEW_ARRAY(Label, function->id_count), function->body);
}
