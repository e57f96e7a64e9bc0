#include "core/ir/print.h"

#include "core/runtime/runtime.h"

typedef struct {
    const IrFunction *function;
    const char **names; // by id
    size_t numbered, labelled;
    IrLines lines;
} Printer;

static const char *name_of(Printer *printer, const Instruction *value) {
    if (value->op == IR_UNDEFINED) return "undefined";
    if (value->op == IR_CONSTANT) {
        if (value->type == types.any && (value->name || !value->constant))
            return format("&%s", value->name ? value->name : "null");
        return ((String *)CALL_BASE("brief_text", value->constant))->bytes;
    }
    if (!printer->names[value->id])
        printer->names[value->id] =
            value->blocks[0] ? format("#%zu", ++printer->labelled)
                             : format("%%%zu%s%s", ++printer->numbered, value->name ? "." : "",
                                      value->name ? value->name : "");
    return printer->names[value->id];
}

static const char *list_of(Printer *printer, const InstructionList *values, bool is_typed) {
    Text text = {0};
    EACH (value, *values) {
        text_format(&text, "%s%s", value_index ? ", " : "", name_of(printer, value));
        if (is_typed && value->type) text_format(&text, "::%s", type_text(value->type));
        if (is_typed && value->lanes) text_format(&text, "×%u", value->lanes);
    }
    return text_string(&text);
}

static const char *detail_of(Printer *printer, const Instruction *instruction) {
    switch (instruction->op) {
    case IR_LEAVE:
    case IR_REPEAT: return name_of(printer, instruction->target);
    case IR_GLOBAL:
    case IR_SET_GLOBAL: return instruction->binding->name;
    case IR_PRIMITIVE: return primitives[instruction->primitive].name;
    case IR_ISA: return type_text(instruction->tested);
    case IR_INVOKE: return instruction->instance->method->lambda->name;
    case IR_FOREIGN: return instruction->foreign->name;
    case IR_LOAD:
    case IR_STORE: return format("+%zu", instruction->access->offset);
    case IR_GET:
    case IR_SET:
    case IR_UNSET:
    case IR_IS_SET:
    case IR_STATIC:
    case IR_FIELD:
    case IR_SET_FIELD:
    case IR_EXTENT:
    case IR_LANE:
    case IR_STACK: return format("%zu", instruction->index);
    default: return instruction->blocks[0] ? name_of(printer, instruction) : "";
    }
}

static void print_block(Printer *printer, const Block *block, int indent) {
    EACH (instruction, block->instructions) {
        Text line = {0};
        text_format(&line, "%*s", indent, "");
        InstructionList self = {&instruction, 1, 1};
        bool has_value =
            instruction->type || (printer->function->level == IR_LOWERED &&
                                  !instruction->blocks[0] && !ir_is_terminator(instruction));
        if (instruction->results.count || has_value)
            text_format(&line,
                        "%s = ", list_of(printer, has_value ? &self : &instruction->results, true));
        text_format(&line, "%s %s", ir_op_name(instruction->op), detail_of(printer, instruction));
        text_format(&line, "(%s)", list_of(printer, &instruction->operands, false));
        if (instruction->blocks[0] && instruction->blocks[0]->parameters.count)
            text_format(&line, " with %s",
                        list_of(printer, &instruction->blocks[0]->parameters, true));
        PUSH(printer->lines, ((IrLine){text_string(&line), instruction}));
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++) {
            if (i) PUSH(printer->lines, ((IrLine){format("%*selse", indent, ""), NULL}));
            print_block(printer, instruction->blocks[i], indent + 4);
        }
    }
}

IrLines ir_lines(const IrFunction *function) {
    Printer printer = {.function = function, .names = NEW_ARRAY(const char *, function->id_count)};
    PUSH(printer.lines, ((IrLine){format("%s(%s)", function->name,
                                         list_of(&printer, &function->body->parameters, true)),
                                  NULL}));
    print_block(&printer, function->body, 4);
    return printer.lines;
}

const char *ir_text(const IrFunction *function) {
    Text text = {0};
    IrLines lines = ir_lines(function);
    EACH (line, lines) text_format(&text, "%s\n", line.text);
    return text_string(&text);
}
