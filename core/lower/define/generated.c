// Methods whose code depends on the types of their arguments.
//
// Each `if @generated` of a body has a generator: a function of the static parameters and the types
// of the arguments. For one instance, what it returns takes the place of that `if`.
#include "core/expand/expand.h"
#include "core/lower/define/define.h"
#include "core/lower/desugar/desugar.h"
#include "core/object/call.h"
#include "core/object/error.h"

typedef struct {
    const Ast *definition;
    Environment environment;
    Map generators; // by their `if`
    Map code;       // by the types of the arguments, so that each runs once in any tier
} Generated;

static void collect_sites(Ast *node, AstList *sites) {
    if (is_generator_site(node)) PUSH(*sites, node);
    else if (node->kind != AST_FUNCTION && node->kind != AST_LAMBDA)
        EACH (part, node->children) collect_sites(part, sites);
}

bool has_generator(const Ast *definition) {
    AstList sites = {0};
    collect_sites(child(definition, 1), &sites);
    return sites.count;
}

// An element for each static parameter, and one for each parameter.
static ValueList generator_arguments(const Instance *instance) {
    const Lambda *lambda = instance->method->lambda;
    ValueList arguments = {0}, rest = {0};
    Type *signature = instance->method->signature;
    EACH (value, instance->static_values) {
        PUSH(arguments, value ? type_as_value(value) : &signature->variable->header);
        signature = signature->body;
    }
    size_t fixed = lambda->parameter_count - lambda->is_variadic;
    EACH (type, instance->arguments->parameters)
        if (type_index < fixed) PUSH(arguments, &type->header);
        else PUSH(rest, &type->header);
    if (lambda->is_variadic) PUSH(arguments, tuple_new(rest.items, rest.count));
    return arguments;
}

typedef struct {
    const Generated *generated;
    const Instance *instance;
} Generation;

// Julia loads a package from its cache all at once, so a generator sees the methods that follow it.
static World generator_world(const Method *method) {
    const Module *module = method->lambda->module;
    if (!module->is_in_package) return method->world;
    while (module->parent != module) module = module->parent;
    if (!module->completed) return latest_world;
    return module->completed > method->world ? module->completed : method->world;
}

static Ast *run_generators(Ast *node, void *context) {
    const Generation *generation = context;
    Value *generator = map_get(&generation->generated->generators, node);
    if (!generator) return ast_map(node, run_generators, context);
    ValueList call = {0}, arguments = generator_arguments(generation->instance);
    PUSH(call, generator);
    EACH (argument, arguments) PUSH(call, argument);
    const Method *method = generation->instance->method;
    // Generating is part of compiling, which `@allocated` does not count.
    uint64_t counted = program_bytes;
    Value *code = call_in_world(generator_world(method), call.items, call.count);
    program_bytes = counted;
    return expand_macros(syntax_of_value(code, method->lambda->span), method->lambda->module);
}

static IrFunction *generate(const Instance *instance) {
    Lambda *lambda = instance->method->lambda;
    Generated *generated = lambda->generate_context;
    IrFunction *code = map_get(&generated->code, instance->arguments);
    if (code) return code;
    Ast *definition = ast_copy(generated->definition);
    definition->children.items[1] =
        run_generators(child(definition, 1), &(Generation){generated, instance});
    const Outline *outline = method_outlines(definition, (NameList){0}).items[0];
    Context context = *generated->environment.context;
    context.is_generated = true;
    code = emit_function(resolve_method(outline, &context, generated->environment.variables),
                         lambda->name);
    map_put(&generated->code, instance->arguments, code);
    return code;
}

void add_generators(Lambda *lambda, const Outline *outline, const Environment *environment) {
    Generated *generated = NEW(Generated, .definition = outline->definition, *environment);
    AstList parameters = {0}, sites = {0};
    EACH (bounds, outline->variables) PUSH(parameters, ast_name(bounds.name));
    EACH (parameter, outline->parameters)
        PUSH(parameters,
             ast_name(parameter_index || !outline->callee ? parameter.name : hidden_name()));
    collect_sites(child(outline->definition, 1), &sites);
    EACH (site, sites) {
        Ast *generator = NODE(AST_LAMBDA, ast_node(AST_TUPLE, parameters), child(site, 1));
        generator->span = outline->definition->span;
        map_put(&generated->generators, site, evaluate_in(environment, generator));
    }
    lambda->generate = generate;
    lambda->generate_context = generated;
}
