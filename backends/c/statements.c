// Labels and jumps as `if`, `for`, `while`, `break` and `continue`, and as `goto` where none fits.
//
// A label's results and a loop's parameters are variables, which each jump assigns.
#include "backends/c/writer.h"
#include "core/object/error.h"

#define INDENT "    "

// The jumps that would take control to one place in the text.
typedef struct Spot {
    IrOp op;
    const Instruction *target;
    const struct Spot *also;
} Spot;

typedef struct {
    const Spot *end;         // of the block
    const Spot *after_loop;  // where `break` goes
    const Instruction *loop; // the innermost
    bool *has_break;
} Position;

typedef struct {
    Code code;
    bool falls_through;
} Passage;

typedef struct {
    Writer *writer;
    Name *heads, *ends; // by id: the targets of a `goto`
} Scribe;

static Passage write_block(Scribe *scribe, const Block *block, Position position);

static bool leads_to(const Spot *spot, const Instruction *jump) {
    for (; spot; spot = spot->also)
        if (spot->op == jump->op && spot->target == jump->target) return true;
    return false;
}

static Name name_value(Writer *writer, const Instruction *value) {
    return writer->usage[value->id].name = claim(&writer->namer, suggested_name(value, "t"));
}

// All happen at once, so a value that an earlier assignment would change is saved first.
static void assign(Writer *writer, Code *code, InstructionList variables, const Instruction *jump) {
    Code assignments = {0};
    EACH (value, jump->operands) {
        const Instruction *variable = variables.items[value_index];
        Name name = writer->usage[variable->id].name;
        const char *text = use(writer, value).text;
        if (text == name) continue;
        bool is_stale = false;
        for (size_t i = 0; i < value_index; i++)
            is_stale |= jump->operands.items[i] != variables.items[i] &&
                        mentions(writer, value, variables.items[i]);
        if (is_stale) {
            Name saved = claim(&writer->namer, format("next_%s", name));
            code_add(code, value->origin, "const %s %s = %s;", c_type(writer, value->type), saved,
                     text);
            text = saved;
        }
        code_add(&assignments, value->origin, "%s = %s;", name, text);
    }
    code_append(code, assignments, "");
}

static bool write_jump(Scribe *scribe, Code *code, const Instruction *jump, Position position) {
    const Instruction *target = jump->target;
    bool repeats = jump->op == IR_REPEAT;
    assign(scribe->writer, code, repeats ? target->blocks[0]->parameters : target->results, jump);
    if (leads_to(position.end, jump)) return true;
    if (repeats && target == position.loop) {
        code_add(code, NULL, "continue;");
    } else if (position.has_break && leads_to(position.after_loop, jump)) {
        code_add(code, NULL, "break;");
        *position.has_break = true;
    } else {
        Name *label = &(repeats ? scribe->heads : scribe->ends)[target->id];
        if (!*label) *label = claim(&scribe->writer->namer, repeats ? "again" : "done");
        code_add(code, NULL, "goto %s;", *label);
    }
    return false;
}

static bool is_one_if(Code code) {
    EACH (line, code)
        if (line_index ? !strchr(" }", *line.text) : strncmp(line.text, "if (", 4) != 0)
            return false;
    return code.count > 0;
}

static void write_guard(Code *code, const Origin *origin, const char *test, Code body) {
    if (body.count == 1 && !is_one_if(body)) {
        code_add(code, origin, "if (%s) %s", test, body.items[0].text);
        return;
    }
    code_add(code, origin, "if (%s) {", test);
    code_append(code, body, INDENT);
    code_add(code, NULL, "}");
}

static void write_else(Code *code, Code body) {
    if (is_one_if(body) && body.count > 1) {
        code_add(code, body.items[0].origin, "} else %s", body.items[0].text);
        code_append(code, (Code){body.items + 1, body.count - 1, 0}, "");
        return;
    }
    code_add(code, NULL, "} else {");
    code_append(code, body, INDENT);
    code_add(code, NULL, "}");
}

// An arm that ends early comes first, and needs no `else`.
static size_t first_arm(const Passage *arms) {
    if (arms[0].falls_through != arms[1].falls_through) return arms[0].falls_through;
    return arms[0].falls_through ? !arms[0].code.count : arms[1].code.count < arms[0].code.count;
}

static bool write_if(Scribe *scribe, Code *code, const Instruction *branch, Position position) {
    Passage arms[2];
    for (size_t i = 0; i < 2; i++) arms[i] = write_block(scribe, branch->blocks[i], position);
    size_t first = first_arm(arms);
    const char *test = condition(scribe->writer, branch->operands.items[0], !first).text;
    if (!arms[first].falls_through || !arms[!first].code.count) {
        write_guard(code, branch->origin, test, arms[first].code);
        code_append(code, arms[!first].code, "");
    } else {
        code_add(code, branch->origin, "if (%s) {", test);
        code_append(code, arms[first].code, INDENT);
        write_else(code, arms[!first].code);
    }
    return arms[0].falls_through || arms[1].falls_through;
}

static void write_for(Scribe *scribe, Code *code, const Instruction *loop) {
    Writer *writer = scribe->writer;
    Name counter = name_value(writer, loop->blocks[0]->parameters.items[0]);
    code_add(code, NULL, "for (%s %s = %s; %s < %s; %s++) {", c_type(writer, types.int64), counter,
             use(writer, loop->operands.items[0]).text, counter,
             use(writer, loop->operands.items[1]).text, counter);
    Position inside = {.end = &(Spot){IR_REPEAT, loop, NULL}, .loop = loop};
    code_append(code, write_block(scribe, loop->blocks[0], inside).code, INDENT);
    code_add(code, NULL, "}");
}

typedef struct {
    const Instruction *loop;
    size_t repeats;
    InstructionList leaves;
} Jumps;

static void note_jump(Instruction *instruction, void *context) {
    Jumps *jumps = context;
    if (instruction->op == IR_REPEAT && instruction->target == jumps->loop) jumps->repeats++;
    if (instruction->op == IR_LEAVE && instruction->target == jumps->loop)
        PUSH(jumps->leaves, instruction);
}

static Jumps jumps_in(const Block *block, const Instruction *loop) {
    Jumps jumps = {.loop = loop};
    ir_walk(block, note_jump, &jumps);
    return jumps;
}

// The IF that is the loop's whole body, if one of its arms never repeats.
static const Instruction *leading_test(const Writer *writer, const Instruction *loop) {
    InstructionList body = loop->blocks[0]->instructions;
    if (body.count < 2 || LAST(body)->op != IR_UNREACHABLE) return NULL;
    for (size_t i = 0; i + 2 < body.count; i++)
        if (!writer->usage[body.items[i]->id].is_inline) return NULL;
    const Instruction *test = body.items[body.count - 2];
    if (test->op != IR_IF) return NULL;
    return jumps_in(test->blocks[0], loop).repeats && jumps_in(test->blocks[1], loop).repeats
               ? NULL
               : test;
}

static bool write_while(Scribe *scribe, Code *code, const Instruction *test, Position inside,
                        Position outside) {
    size_t stays = !jumps_in(test->blocks[0], inside.loop).repeats;
    const char *holds = condition(scribe->writer, test->operands.items[0], !stays).text;
    Code body = write_block(scribe, test->blocks[stays], inside).code;
    // A `break` must skip what the test's other arm does, so that arm then stays inside.
    Passage ending =
        write_block(scribe, test->blocks[!stays], *inside.has_break ? inside : outside);
    bool is_inside = *inside.has_break &&
                     (ending.code.count != 1 || strcmp(ending.code.items[0].text, "break;") != 0);
    code_add(code, test->operands.items[0]->origin, "while (%s) {", is_inside ? "true" : holds);
    if (is_inside) {
        Code guard = {0};
        write_guard(&guard, test->origin,
                    condition(scribe->writer, test->operands.items[0], stays).text, ending.code);
        code_append(code, guard, INDENT);
    }
    code_append(code, body, INDENT);
    code_add(code, NULL, "}");
    if (!*inside.has_break) code_append(code, ending.code, "");
    return *inside.has_break || ending.falls_through;
}

static void declare_loop_variables(Writer *writer, Code *code, const Instruction *loop) {
    InstructionList parameters = loop->blocks[0]->parameters;
    EACH (parameter, parameters) {
        const char *first = use(writer, loop->operands.items[parameter_index]).text;
        code_add(code, loop->operands.items[parameter_index]->origin, "%s %s = %s;",
                 c_type(writer, parameter->type), name_value(writer, parameter), first);
    }
    // A result that is always the same parameter needs no variable of its own.
    InstructionList leaves = jumps_in(loop->blocks[0], loop).leaves;
    EACH (result, loop->results)
        EACH (parameter, parameters) {
            bool is_same = true;
            EACH (leave, leaves) is_same &= leave->operands.items[result_index] == parameter;
            if (is_same) writer->usage[result->id].name = writer->usage[parameter->id].name;
        }
}

static bool write_loop(Scribe *scribe, Code *code, const Instruction *loop, Position outside) {
    bool has_break = false, falls_through = false;
    Position inside = {&(Spot){IR_REPEAT, loop, NULL}, outside.end, loop, &has_break};
    const Instruction *test = leading_test(scribe->writer, loop);
    Code lines = {0};
    if (test) {
        falls_through = write_while(scribe, &lines, test, inside, outside);
    } else {
        code_add(&lines, NULL, "while (true) {");
        code_append(&lines, write_block(scribe, loop->blocks[0], inside).code, INDENT);
        code_add(&lines, NULL, "}");
    }
    if (scribe->heads[loop->id]) code_add(code, NULL, "%s:", scribe->heads[loop->id]);
    code_append(code, lines, "");
    return falls_through || has_break;
}

static bool write_label(Scribe *scribe, Code *code, const Instruction *label, Position position) {
    Writer *writer = scribe->writer;
    if (label->op == IR_LOOP) declare_loop_variables(writer, code, label);
    EACH (result, label->results)
        if (!writer->usage[result->id].name)
            code_add(code, NULL, "%s %s;", c_type(writer, result->type),
                     name_value(writer, result));
    position.end = NEW(Spot, IR_LEAVE, label, position.end);
    bool falls_through = true;
    if (label->op == IR_IF) {
        falls_through = write_if(scribe, code, label, position);
    } else if (label->op == IR_LOOP) {
        falls_through = write_loop(scribe, code, label, position);
    } else if (label->op == IR_FOR) {
        write_for(scribe, code, label);
    } else {
        Passage body = write_block(scribe, label->blocks[0], position);
        code_append(code, body.code, "");
        falls_through = body.falls_through;
    }
    if (scribe->ends[label->id]) code_add(code, NULL, "%s:;", scribe->ends[label->id]);
    return falls_through || scribe->ends[label->id];
}

// Returns whether control goes on after it.
static bool write_simple(Writer *writer, Code *code, const Instruction *instruction) {
    Instruction **operands = instruction->operands.items;
    const Origin *origin = instruction->origin;
    if (instruction->op == IR_CHECK) {
        bool always = ir_is_bool(operands[0], true);
        const char *guard = always ? "" : format("if (%s) ", use(writer, operands[0]).text);
        code_add(code, origin, "%sreturn %s;", guard, use(writer, operands[1]).text);
        return !always;
    }
    if (instruction->op == IR_STORE) {
        const char *element = element_text(writer, instruction);
        code_add(code, operands[2]->op == IR_RESULT ? origin : operands[2]->origin, "%s = %s;",
                 element, use(writer, operands[2]).text);
    } else if (!writer->usage[instruction->id].is_inline) {
        const char *value = computation(writer, instruction).text;
        code_add(code, origin, "const %s %s = %s;", c_type(writer, instruction->type),
                 name_value(writer, instruction), value);
    }
    return true;
}

static bool write_return(Writer *writer, Code *code, const Instruction *exit) {
    if (exit->operands.count)
        code_add(code, exit->operands.items[0]->origin, "return %s;",
                 use(writer, exit->operands.items[0]).text);
    else code_add(code, NULL, "return;");
    return false;
}

static Passage write_block(Scribe *scribe, const Block *block, Position position) {
    check_stack();
    Passage passage = {.falls_through = true};
    Code *code = &passage.code;
    EACH (instruction, block->instructions) {
        if (instruction->op == IR_UNREACHABLE) break;
        if (instruction->blocks[0]) {
            Position own = position;
            if (block->instructions.items[instruction_index + 1]->op != IR_UNREACHABLE)
                own.end = NULL;
            passage.falls_through = write_label(scribe, code, instruction, own);
        } else if (instruction->op == IR_RETURN) {
            passage.falls_through = write_return(scribe->writer, code, instruction);
        } else if (ir_is_terminator(instruction)) {
            passage.falls_through = write_jump(scribe, code, instruction, position);
        } else {
            passage.falls_through = write_simple(scribe->writer, code, instruction);
        }
    }
    return passage;
}

Code c_statements(Writer *writer, const IrFunction *function) {
    Scribe scribe = {writer, NEW_ARRAY(Name, function->id_count),
                     NEW_ARRAY(Name, function->id_count)};
    Code code = write_block(&scribe, function->body, (Position){0}).code;
    if (code.count && strcmp(LAST(code).text, "return;") == 0) code.count--;
    return code;
}
