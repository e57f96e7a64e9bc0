// Evaluates an expression up to its outermost call.
//
// The interpreter runs the expression, and asks here before each call. A call that has a `::T`
// among its operands is inferred instead, and gives such an operand in turn.
#include "core/interpret/interpreter.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "introspect/account/inspection.h"

typedef struct {
    Interceptor interceptor;
    Inspection *inspection;
    Map is_outermost; // lowered calls: one for each branch that may end the expression
    Map made;
} Watch;

static const char unevaluated[] = "unevaluated operand";

Value *type_operand(Type *type) {
    if (!type_is_exact(type))
        raise_message("ArgumentError", "%s is not a concrete type, so no code is compiled for it",
                      type_text(type));
    return handle_new(unevaluated, abstract_of_type(type));
}

static bool is_unevaluated(const Value *value) {
    return value->type == types.handle && ((const Handle *)value)->kind == unevaluated;
}

static void mark_outermost(Watch *watch, const Block *block) {
    for (size_t i = block->instructions.count; i-- > 0;) {
        const Instruction *last = block->instructions.items[i];
        if (last->op == IR_LOOP || last->op == IR_TRY)
            raise_message("ArgumentError",
                          "a command takes a call or a dotted expression; put a loop or a `try` in "
                          "a function, and give it a call of that");
        if (last->op == IR_CALL) map_put(&watch->is_outermost, last, last);
        for (size_t k = 0; k < 2 && last->blocks[k]; k++) mark_outermost(watch, last->blocks[k]);
        if (last->op == IR_CALL || last->blocks[0]) return;
    }
}

static void note_use(Instruction *instruction, void *context) {
    const Instruction **found = context;
    EACH (operand, instruction->operands)
        if (operand == found[0]) found[1] = instruction;
}

// The user's overload of the outermost dot may do all the work at once, and then it must not run.
static bool is_eager_and_outermost(const Watch *watch, const Operation *operation) {
    const Instance *overload = operation_is_dot(operation) ? operation_overload(operation) : NULL;
    if (!overload || !is_users_method(overload->method)) return false;
    const Instruction *use[] = {operation->lowered, NULL};
    ir_walk(current_frame->code->body, note_use, (void *)use);
    Type *result = abstract_predict(operation->call)->type;
    return use[1] && map_get(&watch->is_outermost, use[1]) && use[1]->operands.count == 2 &&
           !type_is_broadcasted(result) && result != types.bottom;
}

static void require_method(const Operation *operation) {
    const AbstractValue *callee = operation->call.items[0];
    if (operation->instance || (callee->value && is_builtin(callee->value))) return;
    ValueList values = {0};
    Text given = {0};
    EACH (abstract, operation->call) {
        if (!type_is_exact(abstract->type)) return;
        if (abstract->value) PUSH(values, abstract->value);
        if (abstract_index)
            text_format(&given, "%s::%s", abstract_index > 1 ? ", " : "",
                        type_text(abstract->type));
    }
    if (values.count == operation->call.count) raise_method_error(values.items, values.count);
    raise_message("ArgumentError", "no single method of %s matches (%s)", type_text(callee->type),
                  text_string(&given));
}

static void conclude(Inspection *inspection, Operation *outermost) {
    inspection->outermost = outermost;
    set_library_loops_aside(inspection);
    bool is_dot =
        operation_calls(outermost, "materialize") || operation_calls(outermost, "materialize!");
    if (!is_dot || !inspection->stages.count)
        add_method_stage(inspection, STAGE_CALL, outermost, outermost->instance);
}

static void describe(Inspection *inspection, Operation *operation) {
    const Instruction *lowered = operation->lowered;
    if (!lowered || !lowered->through)
        operation->result =
            abstract_at_site(abstract_predict(operation->call), lowered ? lowered->site : NULL);
    operation_follow(inspection, operation);
    require_method(operation);
}

static Value *intercept(Interceptor *self, const Instruction *lowered, Value **arguments) {
    Watch *watch = (Watch *)self;
    size_t first = lowered->through != NULL, count = first + lowered->operands.count;
    if (arguments[0] == base_value("type_operand")) return call(arguments, count);
    AbstractValues given = {0};
    bool can_run = true;
    for (size_t i = first; i < count; i++) {
        can_run &= !is_unevaluated(arguments[i]);
        PUSH(given, is_unevaluated(arguments[i]) ? handle_pointer(arguments[i], unevaluated)
                                                 : abstract_of_value(arguments[i]));
    }
    Operation *operation = operation_new(watch->inspection, NULL, lowered, given, &watch->made);
    if (operation_is_deferred(operation)) return arguments[count - 1];
    if (map_get(&watch->is_outermost, lowered)) {
        describe(watch->inspection, operation);
        conclude(watch->inspection, operation);
        raise_value(nothing_value);
    }
    if (!can_run || is_eager_and_outermost(watch, operation)) {
        describe(watch->inspection, operation);
        return handle_new(unevaluated, operation->result);
    }
    operation_follow(watch->inspection, operation);
    Value *result = call(arguments, count);
    if (lowered->site) result = site_attach(result, lowered->site);
    operation->result = abstract_of_value(result);
    return result;
}

void inspect_thunk(Inspection *inspection, Value *thunk) {
    Watch *watch = NEW(Watch, .interceptor = {intercept}, .inspection = inspection);
    const Instance *instance = dispatch(&thunk->type, 1);
    if (!instance) raise_method_error(&thunk, 1);
    mark_outermost(watch, instance_code(instance)->body);
    Error earlier = current_error;
    Handler handler;
    if (TRY(&handler)) {
        call_intercepted(instance, thunk, &watch->interceptor);
        handler_pop(&handler);
        raise_at(inspection->span, "ArgumentError",
                 "`%s` ends in no call, so there is no code to show", brief(inspection->span));
    }
    if (!inspection->outermost) raise_again();
    current_error = earlier;
}

void inspect_call(Inspection *inspection, AbstractValues call) {
    Operation *operation = operation_new(inspection, NULL, NULL, call, NULL);
    describe(inspection, operation);
    conclude(inspection, operation);
}
