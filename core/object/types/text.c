// Types as Julia shows them.
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/homes.h"
#include "core/object/types/alias.h"
#include "core/object/types/layout.h"

#include <inttypes.h>
#include <stdlib.h>

// `family{..., parameter}` goes by `name{...}`.
static const struct {
    const char *family, *parameter, *name;
} aliases[] = {
    {"Array", "1", "Vector"},
    {"Array", "2", "Matrix"},
    {"AbstractArray", "1", "AbstractVector"},
    {"AbstractArray", "2", "AbstractMatrix"},
    {"DenseArray", "1", "DenseVector"},
    {"DenseArray", "2", "DenseMatrix"},
    {"BitArray", "1", "BitVector"},
    {"BitArray", "2", "BitMatrix"},
    {"Complex", "Float64", "ComplexF64"},
    {"Complex", "Float16", "ComplexF16"},
    {"Complex", "Float32", "ComplexF32"},
};

enum { LONGEST_SPELLED_TUPLE = 3 };

static void write_type(Text *out, Type *type, bool aliased);

static void write_module(Text *out, const Module *module) {
    if (module->parent && module->parent != module && module != base_module)
        write_module(out, module->parent);
    text_format(out, "%s.", module->name);
}

static bool is_visible(const Family *family, Name name) {
    if (!family->module || family->module == main_module) return true;
    const Binding *own = module_binding(family->module, name);
    Binding *seen = module_binding(main_module, name);
    if ((family->module == base_module ? seen->import : binding_resolve(seen)) == own) return true;
    EACH (used, main_module->usings)
        if (used->package ? package_brings(used->package, name) == own
                          : used == family->module && own->is_exported)
            return true;
    return false;
}

static const char *home_of(const Family *family, Name name) {
    if (family->module != base_module) return NULL;
    const Package *package = package_of(name);
    if (package)
        return package->within ? format("%s.%s", package->within, package->name) : package->name;
    return part_of(name) ? format("Base.%s", part_of(name)) : NULL;
}

static void write_name(Text *out, const Family *family, Name name) {
    if (!is_visible(family, name)) {
        const char *home = home_of(family, name);
        if (home) text_format(out, "%s.", home);
        else write_module(out, family->module);
    }
    text_append(out, name);
}

static void write_bounds(Text *out, const Type *variable, const char *name) {
    if (variable->lower != types.bottom && variable->upper == types.any) {
        text_format(out, "%s>:%s", name, type_text(variable->lower));
        return;
    }
    if (variable->lower != types.bottom) text_format(out, "%s<:", type_text(variable->lower));
    text_append(out, name);
    if (variable->upper != types.any) text_format(out, "<:%s", type_text(variable->upper));
}

static bool is_among(const TypeList *list, const Type *type) {
    EACH (item, *list)
        if (item == type) return true;
    return false;
}

// Variables in `anonymous` are written as their bounds: `Vector{<:Real}`.
static void write_parameters(Text *out, Type *const *parameters, size_t count,
                             const TypeList *anonymous, bool aliased) {
    text_append(out, "{");
    for (size_t i = 0; i < count; i++) {
        if (i) text_append(out, ", ");
        if (anonymous && is_among(anonymous, parameters[i])) write_bounds(out, parameters[i], "");
        else write_type(out, parameters[i], aliased);
    }
    text_append(out, "}");
}

// A long run of one type at the end is counted, and not spelled out.
static void write_tuple(Text *out, const Type *type, bool aliased) {
    Type *const *elements = type->parameters.items;
    size_t count = type->parameters.count, run = 0;
    while (run < count && elements[count - 1 - run] == elements[count - 1]) run++;
    if (type == types.tuple) {
        text_append(out, "Tuple");
    } else if (count == 1 && elements[0]->kind == TYPE_VARARG && elements[0]->length) {
        text_append(out, "NTuple");
        write_parameters(out, (Type *[]){elements[0]->length, elements[0]->element}, 2, NULL, true);
    } else if (run <= LONGEST_SPELLED_TUPLE) {
        text_append(out, "Tuple");
        write_parameters(out, elements, count, NULL, aliased);
    } else if (run == count) {
        text_format(out, "NTuple{%zu, %s}", count, type_text(elements[0]));
    } else {
        text_append(out, "Tuple{");
        for (size_t i = 0; i < count - run; i++) text_format(out, "%s, ", type_text(elements[i]));
        text_format(out, "Vararg{%s, %zu}}", type_text(elements[count - 1]), run);
    }
}

static void write_named_tuple(Text *out, Type *type, bool aliased) {
    text_append(out, "@NamedTuple{");
    EACH (field, *type_fields(type)) {
        text_format(out, "%s%s", field_index ? ", " : "", type_field_name(type, field_index));
        if (field == types.any) continue;
        text_append(out, "::");
        write_type(out, field, aliased);
    }
    text_append(out, "}");
}

static const char *alias_of(const Type *type) {
    if (type->family->module != base_module || !type->parameters.count) return NULL;
    for (size_t i = 0; i < COUNT(aliases); i++)
        if (strcmp(aliases[i].family, type->family->name) == 0 &&
            LAST(type->parameters)->depth == 0 &&
            strcmp(aliases[i].parameter, type_text(LAST(type->parameters))) == 0)
            return aliases[i].name;
    return NULL;
}

// Whether `variable` is one parameter of `body`, and occurs nowhere else.
static bool occurs_once(const Type *variable, const Type *body, const TypeList *variables) {
    size_t uses = 0;
    EACH (parameter, body->parameters)
        uses += parameter == variable ? 1 : 2 * is_among(&parameter->free_variables, variable);
    EACH (other, *variables) uses += 2 * (size_t)is_among(&other->upper->free_variables, variable);
    return uses == 1;
}

static void remove_variable(TypeList *variables, const Type *variable) {
    size_t kept = 0;
    EACH (item, *variables)
        if (item != variable) variables->items[kept++] = item;
    variables->count = kept;
}

// `eachrow` and `eachcol` give a Slices that goes by another name, with fewer parameters.
static bool write_slices_alias(Text *out, const Type *type) {
    if (type->family->module != base_module || strcmp(type->family->name, "Slices") != 0)
        return false;
    Type *const *parameters = type->parameters.items;
    if (strcmp(type_text(parameters[4]), "1") != 0) return false;
    const char *map = type_text(parameters[1]);
    bool is_rows = strcmp(map, "Tuple{Int64, Colon}") == 0;
    if (!is_rows && strcmp(map, "Tuple{Colon, Int64}") != 0) return false;
    text_append(out, is_rows ? "RowSlices" : "ColumnSlices");
    write_parameters(out, (Type *[]){parameters[0], parameters[2], parameters[3]}, 3, NULL, true);
    return true;
}

// `Fix{1, F, T}` goes by `Fix1{F, T}`, and likewise for 2.
static bool write_fix_alias(Text *out, const Type *type) {
    if (type->family->module != base_module || strcmp(type->family->name, "Fix") != 0) return false;
    const char *position = type_text(type->parameters.items[0]);
    if (!type->is_concrete || (strcmp(position, "1") != 0 && strcmp(position, "2") != 0))
        return false;
    text_format(out, "Base.Fix%s", position);
    write_parameters(out, type->parameters.items + 1, 2, NULL, true);
    return true;
}

// Takes from `variables` those that need no `where`: trailing free ones, and anonymous ones.
static void write_nominal(Text *out, const Type *type, TypeList *variables, bool aliased) {
    const char *alias = aliased ? alias_of(type) : NULL;
    size_t count = type->parameters.count - (alias != NULL);
    for (; count > 0; count--) {
        Type *last = type->parameters.items[count - 1];
        const Type *declared = type->family->variables.items[count - 1];
        if (!is_among(variables, last) || !occurs_once(last, type, variables) ||
            (last->upper != declared->upper && !declared->upper->free_variables.count))
            break;
        remove_variable(variables, last);
    }
    TypeList anonymous = {0};
    EACH (variable, *variables)
        if (occurs_once(variable, type, variables) &&
            (variable->upper != types.any) != (variable->lower != types.bottom))
            PUSH(anonymous, variable);
    EACH (variable, anonymous) remove_variable(variables, variable);
    if (alias) text_append(out, alias);
    else write_name(out, type->family, type->family->name);
    if (count) write_parameters(out, type->parameters.items, count, &anonymous, aliased);
}

static void write_data(Text *out, Type *type, TypeList *variables, bool aliased) {
    const Family *family = type->family;
    if (type_is_tuple(type)) {
        write_tuple(out, type, aliased);
    } else if (family == type_family(types.named_tuple) && type->is_concrete &&
               type_fields(type)->count == type->parameters.items[1]->parameters.count) {
        write_named_tuple(out, type, aliased);
    } else if (family->is_closure) {
        text_format(out, "var\"%s%s\"", family->name[0] == '#' ? "" : "#", family->name);
        if (type->parameters.count)
            write_parameters(out, type->parameters.items, type->parameters.count, NULL, true);
    } else if (family->is_function) {
        text_append(out, "typeof(");
        write_name(out, family, family->name);
        text_append(out, ")");
    } else if (!aliased || !(write_slices_alias(out, type) || write_fix_alias(out, type))) {
        Type *renamed = aliased ? type_by_alias(type) : NULL;
        write_nominal(out, renamed ? renamed : type, variables, aliased);
    }
}

static void write_where(Text *out, Type *type, bool aliased) {
    TypeList variables = {0};
    for (; type->kind == TYPE_WHERE; type = type->body) PUSH(variables, type->variable);
    if (type->kind == TYPE_DATA) write_data(out, type, &variables, aliased);
    else write_type(out, type, aliased);
    EACH (variable, variables) {
        if (variable_index) text_append(out, ", ");
        else text_append(out, variables.count > 1 ? " where {" : " where ");
        write_bounds(out, variable, variable->name);
    }
    if (variables.count > 1) text_append(out, "}");
}

// Singletons come first, then plain bits, then other data types.
static int member_rank(Type *type) {
    if (type->kind != TYPE_DATA) return 3;
    if (!type->is_concrete) return 2;
    if (layout_of(type)->instance) return 0;
    return layout_of(type)->is_bits ? 1 : 2;
}

static int compare_members(const void *left, const void *right) {
    Type *a = *(Type *const *)left, *b = *(Type *const *)right;
    if (member_rank(a) != member_rank(b)) return member_rank(a) - member_rank(b);
    return strcmp(type_text_unaliased(a), type_text_unaliased(b));
}

static void write_union(Text *out, const Type *type) {
    size_t count = type->parameters.count;
    Type **members = duplicate((void *)type->parameters.items, count * sizeof(Type *));
    qsort((void *)members, count, sizeof(Type *), compare_members);
    text_append(out, "Union");
    write_parameters(out, members, count, NULL, true);
}

static void write_type(Text *out, Type *type, bool aliased) {
    check_stack();
    switch (type->kind) {
    case TYPE_BOTTOM:
    case TYPE_UNION: write_union(out, type); break;
    case TYPE_DATA:
    case TYPE_WHERE: write_where(out, type, aliased); break;
    case TYPE_VARIABLE: text_append(out, type->name); break;
    case TYPE_VARARG:
        text_append(out, "Vararg");
        write_parameters(out, (Type *[]){type->element, type->length}, type->length ? 2 : 1, NULL,
                         true);
        break;
    case TYPE_VALUE:
        if (type->value->type == types.int64) text_format(out, "%" PRId64, unbox_int(type->value));
        else text_append(out, ((String *)CALL_BASE("repr", type->value))->bytes);
        break;
    }
}

const char *type_text(Type *type) {
    Text out = {0};
    write_type(&out, type, true);
    return text_string(&out);
}

const char *type_text_unaliased(Type *type) {
    Text out = {0};
    write_type(&out, type, false);
    return text_string(&out);
}
