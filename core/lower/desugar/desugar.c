#include "core/lower/desugar/desugar.h"

#include "core/expand/expression.h"
#include "core/lower/evaluators.h"
#include "core/object/error.h"

// a[end] => lastindex(a), and a[i, end] => lastindex(a, 2)
static Construct *desugar_index_bound(const IndexPlace *place, const char *function) {
    if (place->is_only) return BASE_CONSTRUCT(function, construct_use(place->array));
    Construct *dimension = construct_int(place->earlier.count + 1);
    EACH (index, place->earlier) {
        if (index->kind != CONSTRUCT_SPLAT) continue;
        ConstructList so_far =
            construct_join(use_arguments(place->earlier), CONSTRUCTS(construct_nothing()));
        dimension = BUILTIN_CONSTRUCT("nfields", construct_tuple(so_far));
        break;
    }
    return BASE_CONSTRUCT(function, construct_use(place->array), dimension);
}

static Construct *desugar_name(const Context *context, Ast *node) {
    bool is_end = ast_is_name(node, "end");
    if (context->index && (is_end || ast_is_name(node, "begin")))
        return desugar_index_bound(context->index, is_end ? "lastindex" : "firstindex");
    if (ast_is_name(node, "_")) raise_syntax(node, "`_` can be assigned to, but has no value");
    if (ast_is_name(node, "'")) return construct_base("adjoint");
    Construct *name = construct_for_name(node);
    return node->flags & AST_DOTTED ? BASE_CONSTRUCT("BroadcastFunction", name) : name;
}

Construct *field_key(const Context *context, const Ast *field) {
    Ast *key = child(field, 1);
    return key->kind == AST_NAME ? construct_symbol(key->text) : desugar(context, key);
}

static Construct *desugar_field(const Context *context, Ast *node) {
    return BASE_CONSTRUCT("getproperty", desugar(context, child(node, 0)),
                          field_key(context, node));
}

static Construct *desugar_index(const Context *context, Ast *node) {
    ConstructList steps = {0};
    Place place = hold_place(context, &steps, node);
    return finish(&steps, read_place(context, &place));
}

static Construct *new_type_variable(const Context *context, Bounds bounds) {
    return BUILTIN_CONSTRUCT(
        "type_var", construct_symbol(bounds.name),
        bounds.lower ? desugar(context, bounds.lower) : construct_constant(&types.bottom->header),
        bounds.upper ? desugar(context, bounds.upper) : construct_constant(&types.any->header));
}

// A where T => let T = type_var(:T, Union{}, Any); type_where(T, A) end
static Construct *desugar_where(const Context *context, Ast *node, size_t position) {
    if (position == node->children.count) return desugar(context, child(node, 0));
    Bounds bounds = ast_bounds(child(node, position));
    ConstructList steps = {0};
    ConstructList inner = {0};
    Variable *variable = hold(&steps, new_type_variable(context, bounds));
    bind_locals(context, &inner, ast_name(bounds.name), variable);
    Construct *body =
        construct_scope(finish(&inner, desugar_where(context, node, position + 1)), false);
    return finish(&steps, BUILTIN_CONSTRUCT("type_where", construct_use(variable), body));
}

// A{<:B} => A{T} where T<:B
static Construct *desugar_curly(const Context *context, Ast *node) {
    ConstructList steps = {0};
    ConstructList arguments = {0};
    VariableList implied = {0};
    EACH (item, node->children) {
        bool is_upper = ast_is_call_of(item, "<:", 1);
        if (!is_upper && !ast_is_call_of(item, ">:", 1)) {
            PUSH(arguments, desugar_item(context, item));
            continue;
        }
        Bounds bounds = {intern("#s"), is_upper ? NULL : child(item, 1),
                         is_upper ? child(item, 1) : NULL};
        PUSH(implied, hold(&steps, new_type_variable(context, bounds)));
        PUSH(arguments, construct_use(LAST(implied)));
    }
    Construct *type = construct_call(construct_builtin("apply_type"), arguments);
    for (size_t i = implied.count; i-- > 0;)
        type = BUILTIN_CONSTRUCT("type_where", construct_use(implied.items[i]), type);
    return finish(&steps, type);
}

static Construct *desugar_block(const Context *context, Ast *node) {
    if (!node->children.count) return construct_nothing();
    ConstructList steps = {0};
    EACH (statement, node->children) PUSH(steps, desugar(context, statement));
    return construct_new(CONSTRUCT_SEQUENCE, steps);
}

static Construct *desugar_short_circuit(const Context *context, Ast *node) {
    Construct *left = desugar(context, child(node, 0));
    Construct *right = desugar(context, child(node, 1));
    if (node->kind == AST_AND)
        return CONSTRUCT(CONSTRUCT_IF, left, right, construct_constant(box_bool(false)));
    return CONSTRUCT(CONSTRUCT_IF, left, construct_constant(box_bool(true)), right);
}

static Construct *desugar_definition(const Context *context, Ast *node) {
    Ast *callee = node->kind == AST_FUNCTION ? definition_target(node) : NULL;
    return NEW(Construct, .kind = CONSTRUCT_DEFINITION, .ast = node,
               .context = duplicate(context, sizeof *context),
               .name = callee && callee->kind == AST_NAME && !callee->value ? callee->text : NULL);
}

static Construct *desugar_documented(const Context *context, Ast *node) {
    Ast *subject = child(node, 1);
    Ast *target = definition_target(subject);
    if (context->is_in_function || !target) return desugar(context, subject);
    while (target->kind == AST_CURLY) target = child(target, 0);
    bool is_qualified = target->kind == AST_FIELD;
    if (!is_qualified && target->kind != AST_NAME) return desugar(context, subject);
    // A docstring may stand before a bare name or signature, which is not evaluated.
    bool is_mention = subject->kind == AST_NAME || subject->kind == AST_FIELD ||
                      subject->kind == AST_CALL || subject->kind == AST_WHERE;
    Construct *module = is_qualified
                            ? desugar(context, child(target, 0))
                            : construct_constant(&module_of_name(target, context->module)->header);
    Construct *name = construct_symbol((is_qualified ? child(target, 1) : target)->text);
    return CONSTRUCT(
        CONSTRUCT_SEQUENCE, is_mention ? construct_nothing() : desugar(context, subject),
        BUILTIN_CONSTRUCT("attach_documentation", module, name, desugar(context, child(node, 0))));
}

static Construct *desugar_unsupported(const Ast *node) {
    Value *message = string_from(format("%s are outside dotlens's subset of Julia", node->text));
    return BUILTIN_CONSTRUCT("throw",
                             BASE_CONSTRUCT("UnsupportedError", construct_constant(message)));
}

bool is_generator_site(const Ast *node) {
    return node->kind == AST_IF && ast_is_form(child(node, 0), "generated");
}

static Construct *desugar_assertion(const Context *context, Ast *node) {
    if (!optional_child(node, 0))
        raise_syntax(node, "`::` needs a value on its left here; a range with a step is `1:2:end`");
    ConstructList operands = desugar_items(context, node->children);
    EACH (operand, operands)
        if (operand_index == 1 && context->module != base_module &&
            operand->kind != CONSTRUCT_SPLAT)
            operands.items[operand_index] = construct_declared_type(operand);
    return construct_call(construct_builtin("typeassert"), operands);
}

static Construct *desugar_node(const Context *context, Ast *node) {
    if (is_dotted(node)) return desugar_dots(context, node);
    // A generator has a scope of its own. Where it runs, its code takes the place of the whole
    // `if`.
    if (is_generator_site(node))
        return node->children.count > 2 ? desugar(context, child(node, 2)) : construct_nothing();
    if (holds_label(node)) return desugar_labelled(context, node);
    switch (node->kind) {
    case AST_EMPTY: return construct_nothing();
    case AST_NAME: return desugar_name(context, node);
    case AST_LITERAL: return construct_constant(box_bits(literal_type(node->literal), node->bits));
    case AST_STRING: return construct_constant(string_new(node->text, node->length));
    case AST_SYMBOL: return construct_symbol(node->text);
    case AST_VALUE:
        if (!(node->flags & AST_ENCODED)) return construct_constant(node->value);
        return desugar(context,
                       expand_macros(ast_decode(node->value, node->span.source), context->module));
    case AST_INTERPOLATION:
        return construct_call(construct_base("string"), desugar_items(context, node->children));
    case AST_CALL: return desugar_call(context, node);
    case AST_COMPARISON:
        return desugar_comparisons(context, node, 0, node->children.count / 2 - 1,
                                   NEW_ARRAY(Variable *, node->children.count));
    case AST_AND:
    case AST_OR: return desugar_short_circuit(context, node);
    case AST_ASSIGN: return desugar_assignment(context, node, false);
    case AST_DECLARATION: return desugar_assertion(context, node);
    case AST_WHERE: return desugar_where(context, node, 1);
    case AST_CURLY: return desugar_curly(context, node);
    case AST_FIELD: return desugar_field(context, node);
    case AST_INDEX: return desugar_index(context, node);
    case AST_TUPLE: return desugar_tuple(context, node);
    case AST_VECTOR:
        return construct_call(construct_base("vect"), desugar_items(context, node->children));
    case AST_CONCATENATION: return desugar_concatenation(context, node);
    case AST_COMPREHENSION: {
        AstList arguments = children_from(node, optional_child(node, 0) ? 0 : 1);
        return construct_call(construct_base("collect"), desugar_items(context, arguments));
    }
    case AST_GENERATOR: return desugar(context, generator_call(node));
    case AST_BLOCK: return desugar_block(context, node);
    case AST_IF:
        return CONSTRUCT(CONSTRUCT_IF, desugar(context, child(node, 0)),
                         desugar(context, child(node, 1)), desugar(context, child(node, 2)));
    case AST_FOR: return desugar_for(context, node);
    case AST_WHILE: return desugar_while(context, node);
    case AST_LET: return desugar_let(context, node);
    case AST_TRY: return desugar_try(context, node);
    case AST_BREAK:
    case AST_CONTINUE:
    case AST_RETURN: return desugar_jump(context, node);
    case AST_FUNCTION:
    case AST_LAMBDA:
    case AST_STRUCT:
    case AST_ABSTRACT:
    case AST_MODULE:
    case AST_TOPLEVEL:
    case AST_USING:
    case AST_IMPORT:
    case AST_EXPORT: return desugar_definition(context, node);
    case AST_CONST:
    case AST_GLOBAL:
    case AST_LOCAL: return desugar_declaration(context, node);
    case AST_DOCUMENTED: return desugar_documented(context, node);
    case AST_UNSUPPORTED: return desugar_unsupported(node);
    case AST_FORM: return desugar_form(context, node);
    case AST_SPLAT: raise_syntax(node, "`...` can only follow an argument or an item of a list");
    case AST_DOLLAR: raise_syntax(node, "`$` has no meaning outside a string, a quote or `@.`");
    case AST_PARAMETERS: raise_syntax(node, "unexpected `;`");
    case AST_KEYWORD: raise_syntax(node, "a keyword argument is not allowed here");
    default: raise_syntax(node, "expected an expression");
    }
}

Construct *desugar(const Context *context, Ast *node) {
    check_stack();
    Construct *construct = desugar_node(context, node);
    if (context->may_define) construct = in_world_of_step(context, node, construct);
    if (!construct->span.source) construct->span = node->span;
    return construct;
}

Construct *desugar_item(const Context *context, Ast *item) {
    if (item->kind != AST_SPLAT) return desugar(context, item);
    Ast *items = child(item, 0);
    // (xs...)... splats each of xs
    if (items->kind == AST_SPLAT) items = BASE_CALL("Flatten", NODE(AST_TUPLE, items));
    return CONSTRUCT(CONSTRUCT_SPLAT, desugar(context, items));
}

ConstructList desugar_items(const Context *context, AstList items) {
    ConstructList constructs = {0};
    EACH (item, items) PUSH(constructs, desugar_item(context, item));
    return constructs;
}

Construct *desugar_body(const Context *context, Ast *body, Ast *return_type) {
    Context inner = {.module = context->module,
                     .constructing = context->constructing,
                     .index = context->index,
                     .is_in_function = true};
    if (!return_type) return desugar(&inner, body);
    ConstructList steps = {0};
    inner.return_type = hold(&steps, desugar(&inner, return_type));
    return finish(&steps,
                  construct_convert(construct_use(inner.return_type), desugar(&inner, body)));
}
