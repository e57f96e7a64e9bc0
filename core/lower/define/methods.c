// Adds the methods of global functions.
#include "core/lower/define/define.h"
#include "core/lower/desugar/desugar.h"
#include "core/lower/evaluators.h"
#include "core/object/error.h"
#include "core/object/lacking.h"

typedef struct {
    const Outline *outline;
    Environment environment;
} GlobalMethod;

World world_of_definition(const Module *module) {
    return module == base_module || holds_surrogates(module) ? 0 : world_advance();
}

Lambda *new_lambda(const Outline *outline, Name name, Module *module) {
    unsigned flags = outline->definition->flags;
    Lambda *lambda = NEW(Lambda, .name = name, .module = module, .span = outline->definition->span,
                         .signature_span = outline->signature_span,
                         .parameter_count = outline->parameters.count + (outline->keywords ? 2 : 0),
                         .is_variadic = outline->is_variadic, .is_inline = flags & AST_INLINE,
                         .is_noinline = flags & AST_NOINLINE && !outline->is_forwarder,
                         .is_forwarder = outline->is_forwarder);
    EACH (bounds, outline->variables) PUSH(lambda->static_parameters, bounds.name);
    return lambda;
}

static IrFunction *lower_global_method(Lambda *lambda) {
    const GlobalMethod *method = lambda->lower_context;
    const Environment *environment = &method->environment;
    return emit_function(
        resolve_method(method->outline, environment->context, environment->variables),
        lambda->name);
}

// The `f` of `M.f`, and the `A` of `A{T}` and of `(a::A)`.
static Name callee_name(const Ast *callee) {
    while (callee->kind != AST_NAME && callee->children.count)
        callee = callee->kind == AST_CURLY ? child(callee, 0) : LAST(callee->children);
    if (callee->kind == AST_VALUE) {
        Value *value = callee->value;
        const Family *family = type_family(value_is_type(value) ? (Type *)value : value->type);
        if (family) return family->name;
    }
    return callee->kind == AST_NAME ? callee->text : intern("callee");
}

// A name that only comes from `using` gets a new function, unless it is a type.
static Value *function_named(Module *module, const Ast *name) {
    Binding *binding = module_binding(module, name->text);
    Value *value = binding_peek(binding);
    if (!value && binding->is_imported) value = surrogate_for(binding);
    bool is_own = binding->value || binding->is_imported;
    if (value && (is_own || value_is_type(value))) {
        bool is_callable = value_is_type(value) || value_isa(value, types.function);
        if (is_callable && binding_resolve(binding)->is_constant) return value;
        raise_at(name->span, "ErrorException", "cannot define function %s; it already has a value",
                 name->text);
    }
    return NULL;
}

// `Plots.plot(x::Mine) = ...`, or the same after an `import`. Unless it is skipped, this raises.
static bool extends_skipped_package(const Environment *environment, Ast *target) {
    if (target->kind == AST_FIELD)
        return is_skipping() && is_placeholder(evaluate_in(environment, target));
    if (target->kind != AST_NAME) return false;
    Binding *binding = binding_of_name(target, environment->context->module);
    return binding->is_imported && binding_resolve(binding)->module->is_lacking &&
           is_placeholder(binding_get(binding));
}

static Type *signature_of(const Environment *environment, const Outline *outline, Type *callee) {
    const bool was_in_signature = is_in_signature;
    Handler handler;
    if (!TRY(&handler)) {
        is_in_signature = was_in_signature;
        raise_again();
    }
    is_in_signature = true;
    Type *signature = evaluate_signature(*environment, outline, callee);
    handler_pop(&handler);
    is_in_signature = was_in_signature;
    return signature;
}

Value *define_function(const Environment *environment, Ast *definition) {
    Module *module = environment->context->module;
    Ast *target = definition_target(definition);
    if (extends_skipped_package(environment, target)) return nothing_value;
    Module *home = module_of_name(target, module);
    OutlineList outlines = method_outlines(definition, (NameList){0});
    bool is_named = target->kind == AST_NAME;
    EACH (outline, outlines)
        EACH (bounds, outline->variables) is_named &= bounds.name != target->text;
    Value *existing = is_named ? function_named(home, target) : NULL;
    Value *function = is_named && !existing ? function_new(target->text, home) : existing;
    // Nothing is defined until every part of the definition has proved valid.
    LIST(Method) methods = {0};
    EACH (outline, outlines) {
        Lambda *lambda = new_lambda(outline, callee_name(target), module);
        lambda->lower = lower_global_method;
        lambda->lower_context = NEW(GlobalMethod, outline, *environment);
        if (module != base_module) lambda_code(lambda);
        // With keywords, an optional generator gives way to the plain code.
        if (!outline_index && !outline->keywords && has_generator(definition))
            add_generators(lambda, outline, environment);
        Type *callee = function ? dispatch_type(function) : NULL;
        PUSH(methods,
             ((Method){.signature = signature_of(environment, outline, callee), .lambda = lambda}));
    }
    if (function != existing) binding_define(module_binding(home, target->text), function);
    if (module != base_module && is_named) note_possible_evaluator(target->text, definition);
    World world = world_of_definition(module);
    EACH (method, methods) method_add(method.signature, method.lambda, world);
    return function ? function : nothing_value;
}
