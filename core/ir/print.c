// Lays out IR as statements. A label's results are assigned where it is left, and a value that is
// used once moves into its user wherever that cannot change the meaning.
#include "core/ir/printer.h"

#include "core/ir/site.h"

#include <inttypes.h>

enum { INDENT = 4, LONGEST_NESTED = 56 };

// Where a block stands.
typedef struct {
    int depth;
    const Instruction *owner, *loop; // the label whose block it is, and the innermost loop
} Nesting;

static Printed *printed(const Printer *printer, const Instruction *value) {
    return &printer->values[value->id];
}

static void number_block(Printer *printer, const Block *block) {
    EACH (instruction, block->instructions) {
        *printed(printer, instruction) =
            (Printed){.position = printer->order.count, .block = block};
        PUSH(printer->order, instruction);
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++) {
            EACH (parameter, instruction->blocks[k]->parameters)
                printed(printer, parameter)->block = block;
            number_block(printer, instruction->blocks[k]);
        }
    }
}

static bool is_used(const Printer *printer, const Instruction *value) {
    return printed(printer, value)->uses;
}

static bool is_shown(const Printer *printer, const Instruction *instruction) {
    if (instruction->op == IR_UNSET) return false;
    return is_used(printer, instruction) || instruction->blocks[0] ||
           ir_is_terminator(instruction) || ir_effects(instruction) & ~EFFECT_READS;
}

// Backwards, so that what only a hidden instruction uses is hidden too.
static void count_uses(Printer *printer) {
    for (size_t i = printer->order.count; i-- > 0;) {
        const Instruction *user = printer->order.items[i];
        if (!is_shown(printer, user)) continue;
        EACH (operand, user->operands) {
            if (ir_is_literal(operand) || !shows_operand(printer, user, operand_index)) continue;
            if (user->op == IR_LEAVE &&
                !is_used(printer, user->target->results.items[operand_index]))
                continue;
            if (!printed(printer, operand)->uses++) printed(printer, operand)->last_user = user;
        }
    }
}

static bool may_change(const Instruction *writer, const Instruction *reader) {
    if (reader->op == IR_GET) return writer->op == IR_SET && writer->index == reader->index;
    if (reader->op == IR_GLOBAL)
        return writer->op == IR_SET_GLOBAL && writer->binding == reader->binding;
    return ir_effects(writer) & EFFECT_WRITES;
}

static bool is_same_at_use(const Printer *printer, const Instruction *reader) {
    const Printed *own = printed(printer, reader);
    for (size_t i = own->position + 1; i < printed(printer, own->last_user)->position; i++)
        if (may_change(printer->order.items[i], reader)) return false;
    return true;
}

static Type *type_of(const Printer *printer, const Instruction *value) {
    return printer->style.types ? printer->style.types[value->id] : value->type;
}

static bool can_nest_lowered(const Printer *printer, const Instruction *value) {
    const Printed *own = printed(printer, value);
    Type *type = type_of(printer, value);
    // A global of unknown type is where instability starts, so it keeps a line.
    if (value->op == IR_GLOBAL && type && !type_is_exact(type)) return false;
    if (value->op == IR_GET || value->op == IR_GLOBAL) return is_same_at_use(printer, value);
    return own->uses == 1 && own->last_user->op == IR_SET &&
           printed(printer, own->last_user)->position == own->position + 1;
}

static bool can_nest(const Printer *printer, const Instruction *value) {
    const Printed *own = printed(printer, value);
    if (!own->uses || printer->function->level == IR_TYPED) return false;
    if (printer->function->level == IR_LOWERED) return can_nest_lowered(printer, value);
    bool is_element = value->op == IR_LOAD && value->access->subscript && !value->lanes;
    if (own->uses > 1 || own->block != printed(printer, own->last_user)->block) return false;
    if (value->name && !is_element) return false;
    unsigned effects = ir_effects(value);
    return value->op == IR_LOAD ? is_same_at_use(printer, value) : !effects;
}

static void add_line(Printer *printer, int depth, const Instruction *instruction,
                     const char *text) {
    PUSH(printer->lines, ((IrLine){format("%*s%s", depth * INDENT, "", text), instruction}));
}

static const char *annotated(const Printer *printer, const Instruction *value, Spelling spelling) {
    Type *type = type_of(printer, value);
    if (!type || printer->function->level == IR_FLAT) return spelling.text;
    return format(spelling.binds < BINDS_ATOM ? "(%s)::%s" : "%s::%s", spelling.text,
                  type_is_broadcasted(type) ? "Broadcasted{…}" : type_text(type));
}

static const Instruction *subject_of(const Printer *printer, const Instruction *statement,
                                     size_t index) {
    const Instruction *value =
        index < statement->operands.count ? statement->operands.items[index] : NULL;
    bool is_computed = value && !ir_is_literal(value) && printed(printer, value)->is_nested &&
                       value->op != IR_GET && value->op != IR_GLOBAL;
    return is_computed ? value : statement;
}

static void print_plain(Printer *printer, const Instruction *instruction, int depth) {
    Spelling spelling = spell_operation(printer, instruction);
    bool is_lowered = printer->function->level == IR_LOWERED;
    if (can_nest(printer, instruction) && (is_lowered || strlen(spelling.text) <= LONGEST_NESTED)) {
        if (instruction->op == IR_CALL || instruction->op == IR_ARRAY)
            spelling.text = annotated(printer, instruction, spelling);
        printed(printer, instruction)->spelling = spelling;
        printed(printer, instruction)->is_nested = true;
        return;
    }
    bool is_assignment = instruction->op == IR_SET || instruction->op == IR_SET_GLOBAL;
    const char *text = is_assignment ? spelling.text : annotated(printer, instruction, spelling);
    if (instruction->results.count)
        text = format("%s = %s", spell_values(printer, &instruction->results, 0), text);
    else if (is_used(printer, instruction))
        text = format("%s = %s", spell_value(printer, instruction), text);
    const Instruction *subject = instruction;
    if (is_assignment || instruction->op == IR_STORE)
        subject = subject_of(printer, instruction, is_assignment ? 0 : 2);
    add_line(printer, depth, subject, text);
}

// The last of the giver's operands go to the receivers from `first` on.
static void print_transfer(Printer *printer, const InstructionList *receivers, size_t first,
                           const Instruction *giver, int depth) {
    InstructionList left = {0}, right = {0};
    for (size_t i = first; i < receivers->count; i++) {
        Instruction *value = giver->operands.items[giver->operands.count - (receivers->count - i)];
        if (value == receivers->items[i] || value->op == IR_UNDEFINED) continue;
        if (giver->op == IR_LEAVE && !is_used(printer, receivers->items[i])) continue;
        PUSH(left, receivers->items[i]);
        PUSH(right, value);
    }
    if (!left.count) return;
    const char *names = spell_values(printer, &left, 0), *values = spell_values(printer, &right, 0);
    if (left.count == 1) values = annotated(printer, left.items[0], (Spelling){values, BINDS_ATOM});
    add_line(printer, depth, subject_of(printer, giver, 0), format("%s = %s", names, values));
}

static const char *label_of(Printer *printer, const Instruction *target) {
    Printed *own = printed(printer, target);
    if (!own->label) own->label = format("L%zu", ++printer->labelled);
    return own->label;
}

static void print_jump(Printer *printer, const Instruction *jump, Nesting nesting) {
    const Instruction *target = jump->target;
    bool is_leave = jump->op == IR_LEAVE;
    print_transfer(printer, is_leave ? &target->results : &target->blocks[0]->parameters,
                   target->op == IR_FOR, jump, nesting.depth);
    if (target == nesting.owner && is_leave == (target != nesting.loop)) return;
    const char *text = is_leave ? "break" : "continue";
    if (target != nesting.loop)
        text = format(is_leave ? "@goto %s" : "continue # the loop that ends at %s",
                      label_of(printer, target));
    add_line(printer, nesting.depth, NULL, text);
}

static void print_block(Printer *printer, const Block *block, Nesting nesting);

// The counter starts at 0, and the text's index at 1.
static const char *counted_head(Printer *printer, const Instruction *loop) {
    const Instruction *counter = loop->blocks[0]->parameters.items[0],
                      *start = loop->operands.items[0];
    const char *name = counter->name ? counter->name : spell_value(printer, counter);
    map_put(&printer->names, intern(name), name);
    const char *stop = spell_value(printer, loop->operands.items[1]);
    if (loop->step != 1) {
        printed(printer, counter)->spelling = (Spelling){name, BINDS_ATOM};
        return format("for %s in %s:%" PRId64 ":%s-1", name, spell_value(printer, start),
                      loop->step, stop);
    }
    printed(printer, counter)->sum = (Sum){name, -1};
    printed(printer, counter)->spelling = (Spelling){format("%s - 1", name), BINDS_COMPARISON};
    if (start->op == IR_CONSTANT)
        return format("for %s in %" PRId64 ":%s", name, unbox_int(start->constant) + 1, stop);
    return format("for %s in %s+1:%s", name, spell_value(printer, start), stop);
}

static void print_second_block(Printer *printer, const Instruction *label, Nesting inside) {
    const Block *block = label->blocks[1];
    size_t before = printer->lines.count;
    if (label->op == IR_IF && LAST(printer->lines).instruction == label) {
        printer->lines.count--;
        add_line(printer, inside.depth - 1, label, format("if !%s", spell_atom(printer, label, 0)));
        print_block(printer, block, inside);
        return;
    }
    add_line(printer, inside.depth - 1, NULL,
             label->op == IR_IF ? "else"
                                : format("catch %s", spell_values(printer, &block->parameters, 0)));
    print_block(printer, block, inside);
    if (label->op == IR_IF && printer->lines.count == before + 1) printer->lines.count--;
}

static void print_label(Printer *printer, const Instruction *label, Nesting nesting) {
    bool is_loop = label->op == IR_LOOP || label->op == IR_FOR;
    const InstructionList *parameters = &label->blocks[0]->parameters;
    Nesting inside = {nesting.depth + (label->op != IR_BLOCK), label,
                      is_loop ? label : nesting.loop};
    if (is_loop) print_transfer(printer, parameters, label->op == IR_FOR, label, nesting.depth);
    const char *head = is_loop ? "while true" : "try";
    if (label->op == IR_IF) head = format("if %s", spell_value(printer, label->operands.items[0]));
    if (label->op == IR_FOR) head = counted_head(printer, label);
    if (label->op != IR_BLOCK) add_line(printer, nesting.depth, label, head);
    print_block(printer, label->blocks[0], inside);
    if (label->blocks[1]) print_second_block(printer, label, inside);
    if (label->op != IR_BLOCK) add_line(printer, nesting.depth, NULL, "end");
    if (printed(printer, label)->label)
        add_line(printer, nesting.depth, NULL, format("@label %s", label_of(printer, label)));
    for (size_t i = 0; label->op == IR_FOR && i < label->results.count; i++)
        printed(printer, label->results.items[i])->spelling =
            (Spelling){spell_value(printer, parameters->items[i + 1]), BINDS_ATOM};
}

static void print_return(Printer *printer, const Instruction *instruction, int depth) {
    bool has_value = instruction->operands.count && shows_operand(printer, instruction, 0);
    if (has_value)
        add_line(printer, depth, subject_of(printer, instruction, 0),
                 format("return %s", spell_values(printer, &instruction->operands, 0)));
    else if (!printer->function->is_kernel) add_line(printer, depth, NULL, "return");
}

static void print_block(Printer *printer, const Block *block, Nesting nesting) {
    EACH (instruction, block->instructions) {
        if (!is_shown(printer, instruction) || instruction->op == IR_UNREACHABLE) continue;
        if (instruction->blocks[0]) print_label(printer, instruction, nesting);
        else if (instruction->op == IR_RETURN) print_return(printer, instruction, nesting.depth);
        else if (ir_is_terminator(instruction)) print_jump(printer, instruction, nesting);
        else print_plain(printer, instruction, nesting.depth);
    }
}

// The callee, and what an element function is given but does not read, are left out.
static const char *header_of(Printer *printer) {
    const IrFunction *function = printer->function;
    Text text = {0};
    EACH (parameter, function->body->parameters) {
        bool is_written = parameter->name && parameter->name[0] != '#' &&
                          (function->instance || function->level == IR_LOWERED);
        if (!is_written && !is_used(printer, parameter)) continue;
        text_format(&text, "%s%s", text.length ? ", " : "", spell_value(printer, parameter));
        if (type_of(printer, parameter) &&
            (function->level != IR_FLAT || parameter->type != types.any))
            text_format(&text, "::%s", type_text(type_of(printer, parameter)));
    }
    const char *head =
        format("function %s(%s)", spell_function_name(function->name), text_string(&text));
    return function->level == IR_TYPED
               ? format("%s::%s", head, type_text(function->result_types.items[0]))
               : head;
}

IrLines ir_lines(const IrFunction *function, IrStyle style) {
    Printer printer = {
        .function = function, .style = style, .values = NEW_ARRAY(Printed, function->id_count + 1)};
    number_block(&printer, function->body);
    count_uses(&printer);
    EACH (parameter, function->body->parameters)
        if (parameter->name) spell_value(&printer, parameter);
    if (style.has_header) add_line(&printer, 0, NULL, header_of(&printer));
    print_block(&printer, function->body, (Nesting){.depth = style.has_header});
    if (style.has_header) add_line(&printer, 0, NULL, "end");
    return printer.lines;
}

const char *ir_text(const IrFunction *function) {
    Text text = {0};
    IrLines lines = ir_lines(function, (IrStyle){.has_header = true});
    EACH (line, lines) text_format(&text, "%s\n", line.text);
    return text_string(&text);
}
