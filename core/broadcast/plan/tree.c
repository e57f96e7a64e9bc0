#include "core/broadcast/plan/tree.h"

#include "core/infer/infer.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

enum { PARAMETER_FUNCTION = 2, PARAMETER_OPERANDS = 3 }; // of Broadcasted{S, Axes, F, Args}

static bool is_below(Type *type, const char *name) {
    return is_subtype(type, (Type *)base_value(name));
}

// `AbstractArray{T, N}` above an array type, or NULL.
static Type *abstract_array_above(Type *type) {
    const Family *arrays = type_family((Type *)base_value("AbstractArray"));
    while (type != types.any && type->family != arrays) type = type_supertype(type);
    return type == types.any ? NULL : type;
}

static Type *inferred(const char *function, Type *argument) {
    return infer_return_type(base_value(function), (TypeList){&argument, 1, 1});
}

static size_t expect_rank(Value *rank) {
    if ((uint64_t)expect_int(rank) > MAXIMUM_RANK)
        raise_message("ArgumentError", "an array may have at most %d dimensions", MAXIMUM_RANK);
    return (size_t)unbox_int(rank);
}

static size_t operand_rank(Type *type) {
    const Type *array = abstract_array_above(type);
    if (array && array->parameters.items[1]->kind == TYPE_VALUE)
        return expect_rank(array->parameters.items[1]->value);
    if (type_is_tuple(type)) return 1;
    if (is_below(type, "Ref")) return 0;
    Type *size = inferred("operand_size", type);
    if (type_is_tuple(size) && size->is_concrete) return size->parameters.count;
    return expect_rank(CALL_BASE("ndims", &type->header));
}

static TermKind operand_kind(Type *type) {
    if (type_is_array(type)) return TERM_STRIDED;
    if (type->family->scalar || is_below(type, "Number")) return TERM_SCALAR;
    if (!abstract_array_above(type)) return TERM_INDEXED;
    if (is_below(type, "BitArray")) return TERM_BITS;
    return type_is_tuple(inferred("strided_layout", type)) ? TERM_STRIDED : TERM_INDEXED;
}

static bool has_users_layer(Type *array) {
    if (array->family->module != base_module) return true;
    EACH (parameter, array->parameters)
        if (parameter_index && parameter->kind == TYPE_DATA && abstract_array_above(parameter) &&
            has_users_layer(parameter))
            return true;
    return false;
}

static Term *term_for_operand(Type *type) {
    Term *term = NEW(Term, .kind = operand_kind(type), .type = type);
    if (term->kind == TERM_SCALAR) term->element = type;
    else term->rank = operand_rank(type);
    term->is_wrapper = term->kind == TERM_STRIDED && has_users_layer(type);
    if (term->kind == TERM_STRIDED || term->kind == TERM_BITS)
        term->element = abstract_array_above(type)->parameters.items[0];
    return term;
}

static Term *add_term(Tree *tree, Type *type) {
    check_stack();
    bool is_call = type_is_broadcasted(type);
    Term *term = is_call ? NEW(Term, .type = type->parameters.items[PARAMETER_FUNCTION])
                         : term_for_operand(type);
    term->position = tree->terms.count;
    PUSH(tree->terms, term);
    if (!is_call) return term;
    Type *operands = type->parameters.items[PARAMETER_OPERANDS];
    if (!operands->is_concrete)
        raise_message("ArgumentError", "the operands of a Broadcasted must have concrete types");
    EACH (operand_type, operands->parameters) {
        Term *operand = add_term(tree, operand_type);
        operand->parent = term;
        operand->place = operand_type_index;
        if (operand->rank > term->rank) term->rank = operand->rank;
        PUSH(term->operands, operand);
    }
    return term;
}

// `copyto!` changes the style and the axes of the root, which make no difference to the loop.
static Type *key_of(const Type *broadcasted) {
    return type_tuple(broadcasted->parameters.items + PARAMETER_FUNCTION, 2);
}

Tree *tree_of(Type *broadcasted) {
    rely_on(NULL);
    Tree *tree = map_get(&world_caches.trees, broadcasted);
    if (tree) return tree;
    if (!type_is_broadcasted(broadcasted) || !broadcasted->is_concrete)
        raise_message("ArgumentError", "%s is no concrete Broadcasted", type_text(broadcasted));
    tree = map_get(&world_caches.trees, key_of(broadcasted));
    if (!tree) {
        tree = NEW(Tree, .type = broadcasted);
        add_term(tree, broadcasted);
        map_put(&world_caches.trees, key_of(broadcasted), tree);
    }
    map_put(&world_caches.trees, broadcasted, tree);
    return tree;
}

bool term_short_circuits(const Term *term, bool *decisive) {
    const Family *family = type_family(term->type);
    if (!family || family->module != base_module || term->operands.count != 2) return false;
    *decisive = strcmp(family->name, "oror") == 0;
    return *decisive || strcmp(family->name, "andand") == 0;
}

// The data of a field that is a struct, which lies in line or behind a pointer.
static const char *struct_field(const char *data, const Part *field) {
    bool is_inline = layout_of(field->type)->storage != STORED_AS_POINTER;
    return is_inline ? data + field->offset : value_data(*(Value *const *)(data + field->offset));
}

static Value *load_field(const char *data, const Part *field) {
    return layout_load(field->type, data + field->offset);
}

// Reads the tree where it lies, since taking its fields as values would copy each subtree.
static void collect(Expression *expression, const Term *call, Type *type, const char *data) {
    const Part *fields = layout_of(type)->parts.items;
    expression->values[call->position] = load_field(data, &fields[BROADCASTED_FUNCTION]);
    expression->sites[call->position] = site_of_value(load_field(data, &fields[BROADCASTED_SITE]));
    const char *operands = struct_field(data, &fields[BROADCASTED_OPERANDS]);
    const Part *parts = layout_of(fields[BROADCASTED_OPERANDS].type)->parts.items;
    EACH (term, call->operands) {
        const Part *part = &parts[term_index];
        if (term->kind == TERM_CALL)
            collect(expression, term, part->type, struct_field(operands, part));
        else expression->values[term->position] = load_field(operands, part);
    }
}

Expression expression_without_values(Tree *tree) {
    return (Expression){tree, NEW_ARRAY(Value *, tree->terms.count),
                        NEW_ARRAY(const Site *, tree->terms.count)};
}

Expression expression_of(Value *broadcasted) {
    Expression expression = expression_without_values(tree_of(broadcasted->type));
    collect(&expression, expression.tree->terms.items[0], broadcasted->type,
            value_data(broadcasted));
    return expression;
}

bool expression_has_dot(const Expression *expression) {
    for (size_t i = 0; i < expression->tree->terms.count; i++)
        if (expression->sites[i]) return true;
    return false;
}

// An overload may have passed on other operands than were written.
static const Site *site_around(const Expression *expression, const Term *term) {
    const Site *site = term->parent ? expression->sites[term->parent->position] : NULL;
    return site && !site->has_splat && site->operands.count == term->parent->operands.count ? site
                                                                                            : NULL;
}

bool expression_is_constant(const Expression *expression, const Term *term) {
    const Site *site = site_around(expression, term);
    if (!site) return false;
    // The operands come last, after the function and any keywords.
    const InstructionList *written = &site->call->operands;
    if (written->count <= site->operands.count) return false;
    const Instruction *operand =
        written->items[written->count - site->operands.count + term->place];
    return operand->op == IR_CONSTANT ||
           (operand->op == IR_GLOBAL && binding_resolve(operand->binding)->is_constant);
}

Span expression_span(const Expression *expression, const Term *term) {
    const Site *own = expression->sites[term->position];
    if (own) return own->span;
    const Site *outer = term->parent ? expression->sites[term->parent->position] : NULL;
    return outer ? site_operand(outer, term->place, term->parent->operands.count) : (Span){0};
}

const char *expression_text(const Expression *expression, const Term *term) {
    Span span = expression_span(expression, term);
    if (span.source) return span_text(span);
    return term->parent ? format("operand %zu", term->place + 1) : "the broadcast";
}

const Term *destination_term(Type *type) {
    rely_on(NULL);
    Term *term = map_get(&world_caches.terms, type);
    if (!term) map_put(&world_caches.terms, type, term = term_for_operand(type));
    return term;
}

// A division by a constant needs no division, and a shift by one needs no tests.
bool term_is_divisor(const Term *term) {
    static const char *const functions[] = {"/",   "div",  "rem", "mod", "fld",
                                            "cld", "mod1", "<<",  ">>",  ">>>"};
    if (term->kind != TERM_SCALAR || term->place != 1 || !scalar_kind(term->type)) return false;
    const Family *callee = type_family(term->parent->type);
    for (size_t i = 0; callee && callee->module == base_module && i < COUNT(functions); i++)
        if (strcmp(callee->name, functions[i]) == 0) return true;
    return false;
}
