// Control flow as regions of the scf dialect. A region has no early exit, so a loop that can fail
// carries the status, and does nothing once that is set.
#include "backends/mlir/printer.h"
#include "core/ir/passes.h"

static void lower_checks(IrFunction *function, Block *block, Instruction *step);

// `step` is the BLOCK that holds the body of the innermost counted loop, or NULL.
static void emit_failure(Builder *builder, Instruction *failed, Instruction *status,
                         Instruction *step) {
    Builder arm = emit_when(builder, failed);
    if (step) ir_emit_jump(&arm, IR_LEAVE, step, &status, 1);
    else EMIT(&arm, IR_RETURN, NULL, status);
}

static void fail_if_set(Builder *builder, Instruction *status, Instruction *step) {
    emit_failure(builder, ir_emit_operation(builder, PRIMITIVE_LT_INT, ir_int(0), status), status,
                 step);
}

static Instruction *carry_status(IrFunction *function, Instruction *loop) {
    Block *body = loop->blocks[0];
    InstructionList old = body->instructions;
    body->instructions = (InstructionList){0};
    Builder builder = {function, body, NULL};
    PUSH(loop->operands, ir_int(0));
    Instruction *status = ir_add_parameter(&builder, body, types.int64, intern("status"));
    Instruction *step = ir_emit_label(&builder, IR_BLOCK, NULL, 0);
    Instruction *next = ir_add_result(&builder, step, types.int64);
    ir_emit_jump(&builder, IR_REPEAT, loop, &next, 1);
    builder.block = step->blocks[0];
    fail_if_set(&builder, status, step);
    for (size_t i = 0; i + 1 < old.count; i++) PUSH(builder.block->instructions, old.items[i]);
    ir_emit_jump(&builder, IR_LEAVE, step, &(Instruction *){ir_int(0)}, 1);
    lower_checks(function, builder.block, step);
    Instruction *result = ir_add_result(&builder, loop, types.int64);
    result->name = status->name;
    return result;
}

static void lower_checks(IrFunction *function, Block *block, Instruction *step) {
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        Builder builder = {function, block, instruction->origin};
        Instruction **operands = instruction->operands.items;
        if (instruction->op == IR_CHECK) {
            emit_failure(&builder, operands[0], operands[1], step);
            continue;
        }
        PUSH(block->instructions, instruction);
        if (instruction->op != IR_FOR) {
            for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
                lower_checks(function, instruction->blocks[i], step);
        } else if (ir_block_effects(instruction->blocks[0]) & EFFECT_THROWS) {
            fail_if_set(&builder, carry_status(function, instruction), step);
        }
    }
}

IrFunction *structure_for_scf(IrFunction *function) {
    lower_checks(function, function->body, NULL);
    simplify(function);
    IrFunction *structured = structure_exits(function);
    remove_dead_code(structured);
    verify_after(structured, "structuring");
    return structured;
}

static void print_instructions(Printer *printer, const Block *block, size_t count);

static const char *typed(Printer *printer, InstructionList values) {
    if (!values.count) return "";
    return format(" %s : %s", joined(mlir_values(printer, values), ", "), mlir_types(values));
}

// "%a, %b = "
static const char *define_all(Printer *printer, InstructionList results) {
    NameList names = {0};
    EACH (result, results) PUSH(names, mlir_define(printer, result));
    return names.count ? format("%s = ", joined(names, ", ")) : "";
}

// "%a = %first, %b = %second" for the parameters from `skipped` on.
static const char *bind_first(Printer *printer, const Instruction *loop, size_t skipped) {
    NameList items = {0};
    InstructionList parameters = loop->blocks[0]->parameters;
    for (size_t i = skipped; i < parameters.count; i++)
        PUSH(items, format("%s = %s", mlir_define(printer, parameters.items[i]),
                           mlir_value(printer, loop->operands.items[i + skipped])));
    return joined(items, ", ");
}

static const char *result_types(const Instruction *label) {
    return label->results.count ? format(" -> (%s)", mlir_types(label->results)) : "";
}

static void print_region(Printer *printer, const Block *block) {
    printer->depth++;
    print_instructions(printer, block, block->instructions.count - 1);
    printer->origin = NULL;
    InstructionList yielded = LAST(block->instructions)->operands;
    if (yielded.count) mlir_line(printer, "scf.yield%s", typed(printer, yielded));
    printer->depth--;
}

static void print_if(Printer *printer, const Instruction *branch) {
    mlir_line(printer, "%sscf.if %s%s {", define_all(printer, branch->results),
              mlir_value(printer, branch->operands.items[0]), result_types(branch));
    print_region(printer, branch->blocks[0]);
    if (branch->results.count || branch->blocks[1]->instructions.count > 1) {
        mlir_line(printer, "} else {");
        print_region(printer, branch->blocks[1]);
    }
    mlir_line(printer, "}");
}

static void print_for(Printer *printer, const Instruction *loop) {
    const char *counter = mlir_define(printer, loop->blocks[0]->parameters.items[0]);
    const char *carried =
        loop->results.count ? format(" iter_args(%s)", bind_first(printer, loop, 1)) : "";
    NameList bounds = mlir_values(printer, loop->operands);
    mlir_line(printer, "%sscf.for %s = %s to %s step %s%s%s : i64 {",
              define_all(printer, loop->results), counter, bounds.items[0], bounds.items[1],
              mlir_constant(printer, "1", "i64"), carried, result_types(loop));
    print_region(printer, loop->blocks[0]);
    mlir_line(printer, "}");
}

// The first region does the whole step, and passes on both the next parameters and the results.
static void print_while(Printer *printer, const Instruction *loop) {
    const Block *body = loop->blocks[0];
    const Instruction *test = body->instructions.items[body->instructions.count - 2];
    InstructionList passed = {0};
    for (size_t i = 0; i < 2; i++)
        EACH (value, LAST(test->blocks[i]->instructions)->operands) PUSH(passed, value);
    const char *first = bind_first(printer, loop, 0);
    NameList names = {0}, arguments = {0};
    while (names.count < body->parameters.count)
        PUSH(names, format("%%%s", claim(&printer->namer, "last")));
    EACH (result, loop->results) PUSH(names, mlir_define(printer, result));
    mlir_line(printer, "%s%sscf.while%s : (%s) -> (%s) {", joined(names, ", "),
              names.count ? " = " : "", *first ? format(" (%s)", first) : "",
              mlir_types(body->parameters), mlir_types(passed));
    printer->depth++;
    print_instructions(printer, body, body->instructions.count - 2);
    printer->origin = NULL;
    mlir_line(printer, "scf.condition(%s)%s", mlir_value(printer, test->operands.items[0]),
              typed(printer, passed));
    printer->depth--;
    mlir_line(printer, "} do {");
    EACH (value, passed) {
        names.items[value_index] = format("%%%s", claim(&printer->namer, "next"));
        PUSH(arguments, format("%s: %s", names.items[value_index], mlir_type(value->type)));
    }
    if (passed.count) mlir_line(printer, "^bb0(%s):", joined(arguments, ", "));
    names.count = body->parameters.count;
    mlir_line(printer, "  scf.yield%s",
              names.count ? format(" %s : %s", joined(names, ", "), mlir_types(body->parameters))
                          : "");
    mlir_line(printer, "}");
}

static void print_instructions(Printer *printer, const Block *block, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Instruction *instruction = block->instructions.items[i];
        printer->origin = instruction->origin;
        if (instruction->op == IR_IF) print_if(printer, instruction);
        else if (instruction->op == IR_FOR) print_for(printer, instruction);
        else if (instruction->op == IR_LOOP) print_while(printer, instruction);
        else mlir_operation(printer, instruction);
    }
}

void print_regions(Printer *printer, const IrFunction *function) {
    print_instructions(printer, function->body, function->body->instructions.count - 1);
    printer->origin = NULL;
    mlir_line(printer, "return%s", typed(printer, LAST(function->body->instructions)->operands));
}
