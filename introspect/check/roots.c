// Methods that nothing calls. Each is followed on the types that it declares, where an abstract one
// stands for its usual member.
#include "core/infer/infer.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "introspect/check/worker.h"

typedef enum { NEEDS_NOTHING, NEEDS_TYPED, NEEDS_UNTYPED } Need;

// In the order in which they are tried.
static TypeList usual_types(void) {
    static TypeList usual;
    if (usual.count) return usual;
    Type *complex = type_apply(base_value("Complex"), (Value *[]){&types.float64->header}, 1);
    Type *numbers[] = {types.float64, types.int64, types.float32, complex, types.boolean};
    for (size_t i = 0; i < COUNT(numbers); i++) PUSH(usual, numbers[i]);
    for (size_t i = 0; i < COUNT(numbers); i++)
        for (size_t rank = 1; rank <= 4; rank++) PUSH(usual, type_array(numbers[i], rank));
    PUSH(usual, type_apply(base_value("UnitRange"), (Value *[]){&types.int64->header}, 1));
    PUSH(usual, types.string);
    PUSH(usual, type_singleton(types.float64));
    return usual;
}

static Type *usual_member(Type *type);

// In the order of how much they tell. A field's whole type may as well be an array or a function.
typedef enum { ROLE_UNKNOWN, ROLE_FIELD, ROLE_TYPE, ROLE_COUNT } Role;

static Role role_in(const Type *type, const Type *variable, Role position, Map *seen);

// What a family's fields and supertype do with one of its parameters.
static Role role_of_parameter(const Family *family, size_t index, Map *seen) {
    if (family == type_family(types.tuple)) return ROLE_TYPE;
    if (family == type_family((Type *)base_value("AbstractArray")))
        return index ? ROLE_COUNT : ROLE_TYPE;
    const Type *variable = family->variables.items[index];
    if (map_get(seen, variable)) return ROLE_UNKNOWN;
    map_put(seen, variable, variable);
    Role role = variable->upper == types.any ? role_in(family->supertype, variable, ROLE_TYPE, seen)
                                             : ROLE_TYPE;
    EACH (field, family->field_types) {
        Role own = role_in(field, variable, ROLE_FIELD, seen);
        if (own > role) role = own;
    }
    return role;
}

// `position` is the role of the whole type.
static Role role_in(const Type *type, const Type *variable, Role position, Map *seen) {
    if (!type || type == variable) return type ? position : ROLE_UNKNOWN;
    if (type->kind == TYPE_WHERE) return role_in(type->body, variable, position, seen);
    if (type->kind == TYPE_VARARG)
        return type->length == variable ? ROLE_COUNT
                                        : role_in(type->element, variable, ROLE_TYPE, seen);
    Role role = ROLE_UNKNOWN;
    EACH (part, type->parameters) {
        if (role) break;
        role = part == variable && type->kind == TYPE_DATA
                   ? role_of_parameter(type->family, part_index, seen)
                   : role_in(part, variable, ROLE_TYPE, seen);
    }
    return role;
}

// Where its uses do not tell, custom does: `T` and `FT` stand for a type of number, and these other
// letters for a count, such as a rank. NULL if neither tells.
static Type *usual_parameter(const Type *where) {
    Role role = role_in(where->body, where->variable, ROLE_TYPE, &(Map){0});
    Name name = where->variable->name;
    if (role == ROLE_FIELD && !is_listed(name, "T FT")) return NULL;
    bool is_count = role ? role == ROLE_COUNT : strchr("NMDL", name[0]) != NULL;
    return is_count ? type_wrap_value(box_int(2)) : types.float64;
}

// `Model{T} where T` => `Model{Float64}`. NULL if the bounds allow no usual type.
static Type *usual_instance(Type *type) {
    while (type && type->kind == TYPE_WHERE) {
        Type *bound = type->variable->upper;
        Type *chosen = bound == types.any ? usual_parameter(type) : usual_member(bound);
        type = chosen ? type_substitute(type->body, &type->variable, &chosen, 1) : NULL;
    }
    return type && type_is_exact(type) ? type : NULL;
}

static Type *usual_member(Type *type) {
    check_stack();
    if (type_is_exact(type)) return type;
    if (is_subtype(types.any, type)) return NULL;
    TypeList usual = usual_types();
    EACH (candidate, usual)
        if (is_subtype(candidate, type)) return candidate;
    const Family *family = type_family(type);
    return family && family->module != base_module ? usual_instance(type) : NULL;
}

typedef struct {
    Worker *worker;
    Method *method;
    Need most;
    bool is_followed;
} Root;

// A parameter with no usual type keeps its own.
static TypeList guess_arguments(const Method *method, Need *need, bool *is_declared) {
    TypeList arguments = {0};
    size_t count = method->lambda->parameter_count - method->lambda->is_variadic;
    *need = count > 1 || method->lambda->is_variadic ? NEEDS_TYPED : NEEDS_NOTHING;
    *is_declared = !method->lambda->is_variadic;
    for (size_t i = 0; i < count; i++) {
        Type *declared = method_parameter(method, i);
        bool is_keywords = i == 1 && arguments.items[0] == keyword_call->type;
        Type *usual = is_keywords ? CALL(&types.named_tuple->header)->type : usual_member(declared);
        if (!usual) *need = NEEDS_UNTYPED;
        *is_declared &= usual == declared;
        PUSH(arguments, usual ? usual : declared);
    }
    return arguments;
}

const AbstractValue *function_called(const Operation *operation) {
    bool has_keywords =
        operation->call.items[0]->type == keyword_call->type && operation->call.count > 2;
    return operation->call.items[has_keywords ? 2 : 0];
}

static void open_function(Worker *worker, const AbstractValue *value) {
    map_put(&worker->open_functions, value->type, value);
}

// A function that an unchecked call takes or makes may be called there on anything.
static void note_open_functions(Worker *worker, const Inspection *inspection) {
    EACH (gap, inspection->unchecked)
        EACH (argument, gap.operation->call) open_function(worker, argument);
    if (inspection == worker->script) return;
    EACH (operation, inspection->operations) open_function(worker, function_called(operation));
}

static void follow_method(void *context) {
    Root *root = context;
    Worker *worker = root->worker;
    Need need = NEEDS_NOTHING;
    bool is_declared = false;
    TypeList arguments = guess_arguments(root->method, &need, &is_declared);
    // What only fills in defaults can reach its method only on known types.
    if (need > root->most || (need == NEEDS_UNTYPED && root->method->lambda->is_forwarder)) return;
    Instance *instance = NEW(Instance, .entry = enter_interpreter, .method = root->method,
                             .arguments = type_tuple(arguments.items, arguments.count));
    if (!signature_matches(instance->arguments, root->method->signature, &instance->static_values))
        return;
    root->is_followed = true;
    Inspection *inspection =
        need == NEEDS_NOTHING ? worker->script
                              : NEW(Inspection, .module = root->method->lambda->module,
                                    .source = root->method->lambda->name,
                                    .calls = is_declared ? CALLS_ARE_DECLARED : CALLS_ARE_GUESSED);
    size_t operations = inspection->operations.count, gaps = inspection->unchecked.count;
    follow_root(inspection, account_of_method(instance, foresight_copy(worker->foresight)),
                instance);
    cover(worker, inspection, operations, gaps);
    if (inspection == worker->script) return;
    note_open_functions(worker, inspection);
    add_findings(worker, inspection);
    if (!worker->options->keeps_accounts) keep_only_seen_calls(inspection);
}

// The methods for a definition's defaults and keywords share its span.
static Name definition_of(const Method *method) {
    Span span = method->lambda->span;
    return intern(format("%p %u", (void *)span.source, span.start));
}

// No closure, macro, generated function or default constructor.
static bool is_written_function(const Method *method) {
    const Lambda *lambda = method->lambda;
    const Family *callee = type_family(method_parameter(method, 0));
    if (!is_users_span(lambda->signature_span) || lambda->generate || lambda->name[0] == '@' ||
        (callee && callee->is_closure))
        return false;
    const Ast *definition = syntax_at(lambda->span);
    return !definition || definition->kind != AST_STRUCT;
}

// It would be most of a large package's heap, and the next method needs little of it.
static void drop_typed_code(const Worker *worker) {
    enum { MOST_INSTRUCTIONS = 1500000 };
    static size_t dropped;
    if (worker->options->keeps_accounts || instructions_inferred - dropped < MOST_INSTRUCTIONS)
        return;
    dropped = instructions_inferred;
    forget_instances();
}

// Callers tend to come after what they call, so the last method is taken first.
void follow_uncalled_methods(Worker *worker) {
    MethodList methods = {0};
    Map bodies = {0}, is_done = {0};
    EACH (method, worker->methods) {
        if (!is_written_function(method)) continue;
        PUSH(methods, method);
        if (!method->lambda->is_forwarder) map_put(&bodies, definition_of(method), method->lambda);
    }
    world_enter(latest_world);
    for (Need most = NEEDS_NOTHING; most <= NEEDS_UNTYPED; most++)
        for (size_t i = methods.count; i-- > 0;) {
            Root root = {worker, methods.items[i], most, false};
            Name definition = definition_of(root.method);
            const Lambda *body = map_get(&bodies, definition);
            if (!body || map_get(&is_done, definition) ||
                (body->is_inferred && !has_unreached_expression(worker, body->span)))
                continue;
            drop_typed_code(worker);
            const char *failure = attempt_in_time(follow_method, &root);
            if (failure) leave_unchecked(worker, body->span, failure);
            if (failure || root.is_followed) map_put(&is_done, definition, definition);
            else if (most == NEEDS_UNTYPED && body == root.method->lambda)
                leave_unchecked(worker, body->span, "nothing calls it, and no usual types fit it");
        }
    note_open_functions(worker, worker->script);
}
