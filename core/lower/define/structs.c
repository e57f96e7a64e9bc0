// `struct` and `abstract type`, and the constructors that come with them.
#include "core/lower/define/define.h"
#include "core/lower/desugar/desugar.h"
#include "core/object/error.h"

typedef struct {
    Ast *name;
    AstList variables;
    Ast *supertype; // or NULL
    LIST(Parameter) fields;
    AstList constants; // the names of the `const` fields, as symbols
    AstList functions;
} Declaration;

static void read_member(Declaration *declaration, Ast *node) {
    switch (node->kind) {
    case AST_STRING:
    case AST_INTERPOLATION: break;
    case AST_FUNCTION: PUSH(declaration->functions, node); break;
    case AST_DOCUMENTED: read_member(declaration, child(node, 1)); break;
    case AST_CONST:
        read_member(declaration, child(node, 0));
        if (!declaration->fields.count) raise_syntax(node, "expected a field after `const`");
        PUSH(declaration->constants, ast_symbol(LAST(declaration->fields).name));
        break;
    case AST_GLOBAL:
    case AST_BLOCK:
        EACH (member, node->children) read_member(declaration, member);
        break;
    case AST_UNSUPPORTED:
        raise_at(node->span, "UnsupportedError", "%s are outside dotlens's subset of Julia",
                 node->text);
    default: {
        Ast *type = node->kind == AST_DECLARATION ? child(node, 1) : NULL;
        Ast *name = type ? child(node, 0) : node;
        if (node->kind == AST_ASSIGN) raise_syntax(node, "a field's default needs `@kwdef struct`");
        if (name->kind != AST_NAME) raise_syntax(node, "expected a field or a constructor");
        EACH (field, declaration->fields)
            if (field.name == name->text)
                raise_syntax(name, "the field `%s` is repeated", name->text);
        PUSH(declaration->fields, ((Parameter){.name = name->text, .type = type}));
    }
    }
}

static Declaration read_declaration(const Ast *definition) {
    Ast *header = child(definition, 0);
    Declaration declaration = {.name = declared_type(header)};
    if (declaration.name != header) declaration.supertype = child(header, 2);
    if (declaration.name->kind == AST_CURLY) {
        declaration.variables = children_from(declaration.name, 1);
        declaration.name = child(declaration.name, 0);
    }
    if (declaration.name->kind != AST_NAME) raise_syntax(header, "expected the name of a type");
    if (definition->kind == AST_STRUCT) read_member(&declaration, child(definition, 1));
    return declaration;
}

// Lowers `*fewest` to the number of fields that each `new` in the tree surely sets.
static void count_initialized(const Ast *node, size_t *fewest) {
    EACH (inner, node->children) count_initialized(inner, fewest);
    if (node->kind != AST_CALL) return;
    const Ast *callee = child(node, 0);
    if (!ast_is_name(callee->kind == AST_CURLY ? child(callee, 0) : callee, "new")) return;
    EACH (argument, node->children)
        if (argument->kind == AST_SPLAT) return; // which must supply them all
    if (node->children.count - 1 < *fewest) *fewest = node->children.count - 1;
}

static Type *evaluate_supertype(const Environment *environment, Ast *node, const Family *family) {
    Type *type = evaluate_type(environment, node);
    if (type->kind != TYPE_DATA || !type->family->is_abstract || type->family == family ||
        type->family == type_family(types.type))
        raise_at(node->span, "ErrorException",
                 "invalid subtyping in definition of %s: can only subtype abstract types. It must "
                 "be one, with all its parameters.",
                 family->name);
    return type;
}

static bool is_same_part(const Family *old, const Family *new, Type *before, Type *after) {
    after =
        type_substitute(after, new->variables.items, old->variables.items, new->variables.count);
    if (before->free_variables.count || after->free_variables.count)
        return strcmp(type_text(before), type_text(after)) == 0;
    return is_subtype(before, after) && is_subtype(after, before);
}

static bool is_same_declaration(const Family *old, const Family *new) {
    bool is_same = old->name == new->name && old->module == new->module &&
                   old->is_abstract == new->is_abstract && old->is_mutable == new->is_mutable &&
                   old->initialized == new->initialized &&
                   old->variables.count == new->variables.count &&
                   old->field_types.count == new->field_types.count;
    if (!is_same || !is_same_part(old, new, old->supertype, new->supertype)) return false;
    EACH (variable, old->variables) {
        const Type *other = new->variables.items[variable_index];
        is_same &= is_same_part(old, new, variable->lower, other->lower) &&
                   is_same_part(old, new, variable->upper, other->upper);
    }
    EACH (type, old->field_types)
        is_same &= old->field_names.items[type_index] == new->field_names.items[type_index] &&
                   is_same_part(old, new, type, new->field_types.items[type_index]);
    return is_same;
}

// `itself` is what the type's name means inside its own declaration.
static void fill_family(Environment environment, const Declaration *declaration, Family *family,
                        const Family *itself) {
    bind_fixed(&environment, family->name, &itself->wrapper->header, false);
    EACH (variable, family->variables)
        bind_fixed(&environment, variable->name, &variable->header, false);
    if (declaration->supertype)
        family->supertype = evaluate_supertype(&environment, declaration->supertype, itself);
    TypeList field_types = {0};
    EACH (field, declaration->fields)
        PUSH(field_types, field.type ? evaluate_type(&environment, field.type) : types.any);
    family->field_types = field_types;
}

Family *define_type(const Environment *environment, Ast *definition) {
    Declaration declaration = read_declaration(definition);
    Module *module = environment->context->module;
    Environment inner = *environment;
    TypeList variables = {0};
    EACH (variable, declaration.variables)
        PUSH(variables, bind_type_variable(&inner, ast_bounds(variable)));
    Family *family =
        family_new(declaration.name->text, module, variables, definition->kind == AST_ABSTRACT);
    family->is_mutable = definition->flags & AST_MUTABLE;
    EACH (field, declaration.fields) PUSH(family->field_names, field.name);
    EACH (function, declaration.functions) count_initialized(function, &family->initialized);
    if (family->initialized >= declaration.fields.count) family->initialized = SIZE_MAX;

    // Declaring a type again as it stands keeps it, with its values and methods.
    Binding *binding = module_binding(module, family->name);
    Value *old = binding->value;
    Family *earlier = old && value_is_type(old) ? type_family((Type *)old) : NULL;
    if (earlier && earlier->variables.count == variables.count) {
        fill_family(*environment, &declaration, family, earlier);
        if (is_same_declaration(earlier, family)) return earlier;
    }
    // Types of the prelude load each other, so the name must be there before the fields.
    if (module == base_module) binding_define(binding, &family->wrapper->header);
    fill_family(*environment, &declaration, family, family);
    if (module != base_module) binding_define(binding, &family->wrapper->header);
    return family;
}

static Ast *applied(Ast *head, const Declaration *declaration) {
    if (!declaration->variables.count) return head;
    Ast *type = NODE(AST_CURLY, head);
    EACH (variable, declaration->variables)
        PUSH(type->children, ast_name(ast_bounds(variable).name));
    return type;
}

// S(a::A, b::B) where T = new_struct(S{T}, a, b), or else S{T}(a, b) where T = new{T}(a, b)
static Ast *default_constructor(const Ast *definition, const Declaration *declaration,
                                const Family *family, bool is_exact) {
    Ast *wrapper = ast_value(&family->wrapper->header);
    Ast *type = applied(wrapper, declaration);
    Ast *signature = NODE(AST_CALL, is_exact ? wrapper : type);
    Ast *body = is_exact ? BASE_CALL("new_struct", type)
                         : NODE(AST_CALL, applied(ast_name(intern("new")), declaration));
    EACH (field, declaration->fields) {
        bool is_taken = false;
        EACH (variable, family->variables) is_taken |= variable->name == field.name;
        Ast *name = ast_name(is_taken || strcmp(field.name, "_") == 0 ? hidden_name() : field.name);
        PUSH(body->children, name);
        PUSH(signature->children,
             is_exact && field.type ? NODE(AST_DECLARATION, name, field.type) : name);
    }
    if (declaration->variables.count)
        signature = ast_node(AST_WHERE, ast_join(ASTS(signature), declaration->variables));
    signature->span = declared_type(child(definition, 0))->span;
    Ast *function = NODE(AST_FUNCTION, signature, body);
    function->span = definition->span;
    return function;
}

// Whether the fields' types decide every parameter, and say more than `Any`.
static bool has_exact_constructor(const Declaration *declaration) {
    NameList used = {0};
    EACH (field, declaration->fields)
        if (field.type) ast_collect_names(field.type, &used);
    for (size_t i = declaration->variables.count; i-- > 0;) {
        Ast *variable = declaration->variables.items[i];
        if (!names_contain(used, ast_bounds(variable).name)) return false;
        ast_collect_names(variable, &used);
    }
    return used.count > 0;
}

// setproperty!(x::S, name::Symbol, value) = set_unless_constant(x, name, value, constants)
static Ast *guarded_setter(const Ast *definition, AstList constants, const Family *family) {
    Ast *object = ast_name(intern("x"));
    Ast *name = ast_name(intern("name"));
    Ast *value = ast_name(intern("value"));
    Ast *signature = BASE_CALL("setproperty!",
                               NODE(AST_DECLARATION, object, ast_value(&family->wrapper->header)),
                               NODE(AST_DECLARATION, name, ast_base("Symbol")), value);
    Ast *function =
        NODE(AST_FUNCTION, signature,
             BASE_CALL("set_unless_constant", object, name, value, ast_node(AST_TUPLE, constants)));
    function->span = definition->span;
    return function;
}

static Ast *give_new_parameters(Ast *node, void *type) {
    node = ast_map(node, give_new_parameters, type);
    if (node->kind != AST_CALL || !ast_is_name(child(node, 0), "new")) return node;
    Ast *call = ast_copy(node);
    call->children.items[0] =
        ast_node(AST_CURLY, ast_join(ASTS(child(node, 0)), children_from(type, 1)));
    return call;
}

// In a method of `S{T}`, a plain `new` is `new{T}`.
static Ast *with_explicit_new(Ast *function, const Family *family) {
    Ast *target = definition_target(function);
    if (!target || target->kind != AST_CURLY || !ast_is_name(child(target, 0), family->name))
        return function;
    return give_new_parameters(function, target);
}

void define_constructors(const Environment *environment, Ast *definition, Family *family) {
    if (definition->kind != AST_STRUCT) return;
    Declaration declaration = read_declaration(definition);
    Environment inner = {NEW(Context, .module = family->module, .constructing = family),
                         environment->variables};
    if (declaration.constants.count)
        define_function(&inner, guarded_setter(definition, declaration.constants, family));
    EACH (function, declaration.functions)
        define_function(&inner, with_explicit_new(function, family));
    if (declaration.functions.count) return;
    define_function(&inner, default_constructor(definition, &declaration, family, false));
    if (has_exact_constructor(&declaration))
        define_function(&inner, default_constructor(definition, &declaration, family, true));
}
