// From resolved constructs to lowered IR. What follows a jump goes to a block that is thrown away.
#include "core/lower/define/define.h"
#include "core/lower/fusion.h"
#include "core/lower/masks.h"
#include "core/lower/resolve.h"
#include "core/object/error.h"
#include "core/object/options.h"

typedef struct {
    Builder builder;
    const Function *function;
    Instruction *self; // the callee, which holds the captured variables
    unsigned loop_depth;
    size_t outside_try; // how many variables are older than the innermost `try`
} Emitter;

static Instruction *emit(Emitter *emitter, Construct *construct);

#define EMIT_CALL(emitter, ...) EMIT(&(emitter)->builder, IR_CALL, NULL, __VA_ARGS__)

static Instruction *builtin(const char *name) { return ir_constant(base_value(name)); }

static Instruction *symbol(const char *name) { return ir_constant(symbol_new(intern(name))); }

static Instruction *nothing(void) { return ir_constant(nothing_value); }

static Instruction *emit_indexed(Emitter *emitter, IrOp op, size_t index, Instruction *operand) {
    Instruction *instruction = ir_emit(&emitter->builder, op, NULL, &operand, operand ? 1 : 0);
    instruction->index = index;
    return instruction;
}

static Instruction *emit_global(Emitter *emitter, IrOp op, Binding *binding, Instruction *operand) {
    Instruction *instruction = ir_emit(&emitter->builder, op, NULL, &operand, operand ? 1 : 0);
    instruction->binding = binding;
    return instruction;
}

static Instruction *new_box(Emitter *emitter) {
    return EMIT_CALL(emitter, builtin("new_struct"), ir_constant(&types.box->header));
}

// Gives the variable storage, which is fresh on each pass of an enclosing loop.
static void introduce(Emitter *emitter, Variable *variable) {
    NameList *slots = &emitter->builder.function->variables;
    variable->slot = slots->count;
    PUSH(*slots, variable->name);
    if (emitter->loop_depth) emit_indexed(emitter, IR_UNSET, variable->slot, NULL);
    if (variable_is_boxed(variable))
        emit_indexed(emitter, IR_SET, variable->slot, new_box(emitter));
}

static Instruction *emit_captured(Emitter *emitter, const Variable *variable) {
    const Closure *closure = emitter->function->closure;
    VariableList fields = closure ? closure_fields(closure) : (VariableList){0};
    EACH (field, fields)
        if (field == variable)
            return EMIT_CALL(emitter, builtin("getfield"), emitter->self,
                             ir_constant(box_int((int64_t)field_index + 1)));
    if (!closure || variable->closure != closure)
        raise_at(emitter->function->span, "UnsupportedError",
                 "a local function that uses `%s` gets methods in two different functions; "
                 "give the inner one another name",
                 variable->name);
    return emitter->self;
}

// The variable's box if it has one, and else its value.
static Instruction *emit_cell(Emitter *emitter, const Variable *variable) {
    if (variable->kind == VARIABLE_FIXED) return ir_constant(variable->fixed);
    if (variable->owner != emitter->function) return emit_captured(emitter, variable);
    if (variable->value) return variable->value;
    if (variable->kind == VARIABLE_STATIC)
        return emit_indexed(emitter, IR_STATIC, variable->position, NULL);
    return emit_indexed(emitter, IR_GET, variable->slot, NULL);
}

static Instruction *emit_label(Emitter *emitter, IrOp op, Instruction *condition) {
    Instruction *label = ir_emit_label(&emitter->builder, op, &condition, condition ? 1 : 0);
    ir_add_result(&emitter->builder, label, NULL);
    return label;
}

static void emit_arm(Emitter *emitter, Instruction *label, size_t arm, Construct *body) {
    Block *outer = emitter->builder.block;
    emitter->builder.block = label->blocks[arm];
    Instruction *value = emit(emitter, body);
    if (label->op == IR_LOOP) ir_emit_jump(&emitter->builder, IR_REPEAT, label, NULL, 0);
    else ir_emit_jump(&emitter->builder, IR_LEAVE, label, &value, 1);
    emitter->builder.block = outer;
}

static Instruction *emit_if(Emitter *emitter, Instruction *condition, Construct *then,
                            Construct *otherwise) {
    Instruction *label = emit_label(emitter, IR_IF, condition);
    emit_arm(emitter, label, 0, then);
    emit_arm(emitter, label, 1, otherwise);
    return label->results.items[0];
}

static Instruction *is_filled(Emitter *emitter, Instruction *box) {
    return EMIT_CALL(emitter, builtin("isdefined"), box, symbol("contents"));
}

static Instruction *emit_read(Emitter *emitter, const Variable *variable) {
    Instruction *cell = emit_cell(emitter, variable);
    if (!variable_is_boxed(variable)) return cell;
    Construct *error = BASE_CONSTRUCT("UndefVarError", construct_symbol(variable->name),
                                      construct_symbol(intern("local")));
    emit_if(emitter, is_filled(emitter, cell), construct_nothing(),
            BUILTIN_CONSTRUCT("throw", error));
    return EMIT_CALL(emitter, builtin("getfield"), cell, symbol("contents"));
}

static void emit_write(Emitter *emitter, const Variable *variable, Instruction *value) {
    if (!variable_is_boxed(variable)) emit_indexed(emitter, IR_SET, variable->slot, value);
    else
        EMIT_CALL(emitter, builtin("setfield!"), emit_cell(emitter, variable), symbol("contents"),
                  value);
}

static Instruction *emit_is_defined(Emitter *emitter, const Construct *target) {
    if (target->kind == CONSTRUCT_GLOBAL)
        return EMIT_CALL(emitter, builtin("isdefined"),
                         ir_constant(&target->binding->module->header),
                         symbol(target->binding->name));
    const Variable *variable = target->variable;
    if (variable_is_boxed(variable)) return is_filled(emitter, emit_cell(emitter, variable));
    if (variable->kind == VARIABLE_LOCAL && variable->owner == emitter->function)
        return emit_indexed(emitter, IR_IS_SET, variable->slot, NULL);
    if (variable->kind != VARIABLE_STATIC || variable->owner != emitter->function)
        return ir_constant(box_bool(true));
    return emit_indexed(emitter, IR_HAS_STATIC, variable->position, NULL);
}

static Instruction *emit_call_of(Emitter *emitter, InstructionList operands) {
    return ir_emit(&emitter->builder, IR_CALL, NULL, operands.items, operands.count);
}

// new_struct(C{dispatch_type(a), ...}, a, ...)
static Instruction *emit_closure(Emitter *emitter, Closure *closure) {
    Type *wrapper = closure_family(closure)->wrapper;
    VariableList fields = closure_fields(closure);
    if (!fields.count) return ir_constant(struct_new(wrapper, NULL, 0));
    InstructionList type = {0};
    InstructionList instance = {0};
    PUSH(type, builtin("apply_type"));
    PUSH(type, ir_constant(&wrapper->header));
    PUSH(instance, builtin("new_struct"));
    PUSH(instance, NULL);
    EACH (field, fields) {
        PUSH(instance, emit_cell(emitter, field));
        PUSH(type, EMIT_CALL(emitter, builtin("dispatch_type"), LAST(instance)));
    }
    VariableList parameters = closure_parameters(closure);
    EACH (parameter, parameters) PUSH(type, emit_cell(emitter, parameter));
    instance.items[1] = emit_call_of(emitter, type);
    return emit_call_of(emitter, instance);
}

static Instruction *emit_call(Emitter *emitter, const Construct *construct) {
    InstructionList operands = {0};
    EACH (operand, construct->parts) PUSH(operands, emit(emitter, operand));
    Instruction *call = emit_call_of(emitter, operands);
    call->is_loop_step = construct->is_loop_step;
    if (construct->site) {
        construct->site->call = call;
        call->site = site_as_value(construct->site);
    }
    return call;
}

static Instruction *emit_labelled(Emitter *emitter, Construct *construct) {
    bool is_loop = construct->kind == CONSTRUCT_LOOP;
    construct->label = emit_label(emitter, is_loop ? IR_LOOP : IR_BLOCK, NULL);
    construct->label->is_threaded = construct->is_threaded && options.threads > 1;
    emitter->loop_depth += is_loop;
    emit_arm(emitter, construct->label, 0, part(construct, 0));
    emitter->loop_depth -= is_loop;
    return construct->label->results.items[0];
}

static Instruction *emit_try(Emitter *emitter, const Construct *construct) {
    Instruction *label = emit_label(emitter, IR_TRY, NULL);
    construct->variable->value = ir_add_parameter(&emitter->builder, label->blocks[1], NULL, NULL);
    size_t outer = emitter->outside_try;
    emitter->outside_try = emitter->builder.function->variables.count;
    emit_arm(emitter, label, 0, part(construct, 0));
    emitter->outside_try = outer;
    emit_arm(emitter, label, 1, part(construct, 1));
    return label->results.items[0];
}

static Instruction *emit_jump(Emitter *emitter, const Construct *construct) {
    Instruction *value = emit(emitter, part(construct, 0));
    if (construct->kind == CONSTRUCT_RETURN) EMIT(&emitter->builder, IR_RETURN, NULL, value);
    else ir_emit_jump(&emitter->builder, IR_LEAVE, construct->target->label, &value, 1);
    emitter->builder.block = NEW_ARRAY(Block, 1);
    return nothing();
}

static bool is_private(const Emitter *emitter, const Construct *target) {
    return target->kind == CONSTRUCT_VARIABLE && !variable_is_boxed(target->variable) &&
           target->variable->slot >= emitter->outside_try;
}

static Instruction *emit_construct(Emitter *emitter, Construct *construct) {
    switch (construct->kind) {
    case CONSTRUCT_CONSTANT: return ir_constant(construct->constant);
    case CONSTRUCT_GLOBAL: return emit_global(emitter, IR_GLOBAL, construct->binding, NULL);
    case CONSTRUCT_VARIABLE: return emit_read(emitter, construct->variable);
    case CONSTRUCT_CELL: return emit_cell(emitter, construct->variable);
    case CONSTRUCT_TEMPORARY: introduce(emitter, construct->variable); return nothing();
    case CONSTRUCT_HOLD: return construct->variable->value = emit(emitter, part(construct, 0));
    case CONSTRUCT_ASSIGN: {
        const Construct *target = part(construct, 0);
        Instruction *value = emit(emitter, part(construct, 1));
        if (target->kind == CONSTRUCT_GLOBAL)
            emit_global(emitter, IR_SET_GLOBAL, target->binding, value);
        else emit_write(emitter, target->variable, value);
        return value;
    }
    case CONSTRUCT_IS_DEFINED: return emit_is_defined(emitter, part(construct, 0));
    case CONSTRUCT_IS_PRIVATE: return ir_bool(is_private(emitter, part(construct, 0)));
    case CONSTRUCT_CALL: return emit_call(emitter, construct);
    case CONSTRUCT_SEQUENCE: {
        Instruction *value = NULL;
        EACH (step, construct->parts) value = emit(emitter, step);
        return value ? value : nothing();
    }
    case CONSTRUCT_IF:
        return emit_if(emitter, emit(emitter, part(construct, 0)), part(construct, 1),
                       part(construct, 2));
    case CONSTRUCT_BLOCK:
    case CONSTRUCT_LOOP: return emit_labelled(emitter, construct);
    case CONSTRUCT_LEAVE:
    case CONSTRUCT_RETURN: return emit_jump(emitter, construct);
    case CONSTRUCT_TRY: return emit_try(emitter, construct);
    case CONSTRUCT_SCOPE:
        EACH (variable, construct->variables) introduce(emitter, variable);
        return emit(emitter, part(construct, 0));
    case CONSTRUCT_CLOSURE: return emit_closure(emitter, construct->closure);
    default: __builtin_trap(); // `resolve` has replaced the other kinds
    }
}

static Instruction *emit(Emitter *emitter, Construct *construct) {
    check_stack();
    const Origin *outer = emitter->builder.origin;
    if (construct->span.source) emitter->builder.origin = NEW(Origin, .span = construct->span);
    Instruction *value = emit_construct(emitter, construct);
    emitter->builder.origin = outer;
    return value;
}

static Instruction *emit_parameter(Emitter *emitter, Variable *variable) {
    Builder *builder = &emitter->builder;
    Instruction *parameter = ir_add_parameter(builder, builder->block, NULL, variable->name);
    if (variable->is_assigned || variable->closure || variable_is_boxed(variable)) {
        introduce(emitter, variable);
        emit_write(emitter, variable, parameter);
    } else {
        variable->value = parameter;
    }
    return parameter;
}

IrFunction *emit_function(const Function *function, Name name) {
    IrFunction *code = ir_function_new(name, IR_LOWERED);
    Emitter emitter = {
        {code, code->body, NEW(Origin, .span = function->span)}, function, NULL, 0, 0};
    EACH (variable, function->parameters) {
        Instruction *parameter = emit_parameter(&emitter, variable);
        if (variable->name == function->outline->parameters.items[0].name) emitter.self = parameter;
    }
    Instruction *value = emit(&emitter, function->body);
    EMIT(&emitter.builder, IR_RETURN, NULL, value);
    mark_fused_reductions(code);
    mark_masked_assignments(code);
    return code;
}
