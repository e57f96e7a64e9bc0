// Sizes and offsets as Julia reports them. Ours differ: the members of a union lie side by side, a
// 128-bit integer is two words, and a large struct lies behind a pointer.
#include "core/interpret/builtins.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

typedef struct {
    size_t size, alignment;
    bool has_pointers;
} Extent;

static const Extent pointer_extent = {sizeof(void *), sizeof(void *), true};

static Extent field_extent(Type *type);

static size_t aligned(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static bool is_wide_integer(const Type *type) {
    const char *name = type->family->name;
    return type->family->module == base_module &&
           (strcmp(name, "Int128") == 0 || strcmp(name, "UInt128") == 0);
}

// Of the first `count` fields, with no padding after the last.
static Extent leading_extent(Type *type, size_t count) {
    Extent whole = {.alignment = 1};
    for (size_t i = 0; i < count; i++) {
        Extent field = field_extent(type_fields(type)->items[i]);
        whole.size = aligned(whole.size, field.alignment) + field.size;
        if (field.alignment > whole.alignment) whole.alignment = field.alignment;
        whole.has_pointers |= field.has_pointers;
    }
    return whole;
}

static Extent data_extent(Type *type) {
    check_stack();
    size_t own_size = layout_of(type)->data_size;
    if (type->family->scalar || is_wide_integer(type)) return (Extent){own_size, own_size, false};
    Extent whole = leading_extent(type, type_fields(type)->count);
    whole.size = aligned(whole.size, whole.alignment);
    return whole;
}

static bool is_stored_in_line(Type *type) {
    if (!type->is_concrete || type->family->is_opaque) return false;
    return layout_of(type)->is_bits || layout_of(type)->storage != STORED_AS_POINTER;
}

// As an element of an array, which keeps the tags of a union elsewhere.
static Extent element_extent(Type *type) {
    if (type == types.bottom) return (Extent){.alignment = 1};
    if (type->kind != TYPE_UNION)
        return is_stored_in_line(type) ? data_extent(type) : pointer_extent;
    Extent widest = {.alignment = 1};
    EACH (member, type->parameters) {
        Extent own = element_extent(member);
        if (own.has_pointers) return pointer_extent;
        if (own.size > widest.size) widest.size = own.size;
        if (own.alignment > widest.alignment) widest.alignment = own.alignment;
    }
    return widest;
}

static Extent field_extent(Type *type) {
    Extent extent = element_extent(type);
    extent.size += type->kind == TYPE_UNION && !extent.has_pointers; // the tag
    return extent;
}

static Type *expect_definite(Value *argument) {
    Type *type = expect_type(argument);
    if (!type->is_concrete || type->family->is_opaque)
        raise_message("ErrorException", "%s does not have a definite size", type_text(type));
    return type;
}

BUILTIN(builtin_type_size) {
    Type *type = expect_type(arguments[0]);
    if (type->kind == TYPE_UNION && !element_extent(type).has_pointers)
        return box_int((int64_t)element_extent(type).size);
    return box_int((int64_t)data_extent(expect_definite(arguments[0])).size);
}

BUILTIN(builtin_element_size) {
    Extent extent = element_extent(expect_type(arguments[0]));
    return box_int((int64_t)aligned(extent.size, extent.alignment));
}

BUILTIN(builtin_field_offset) {
    Type *type = expect_definite(arguments[0]);
    ptrdiff_t index = find_field(type, arguments[1]);
    if (index < 0) raise_new("BoundsError", arguments, count);
    return box_int((int64_t)aligned(leading_extent(type, (size_t)index).size,
                                    field_extent(type_fields(type)->items[index]).alignment));
}

void define_size_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"type_size", builtin_type_size, 1, 1, BUILTIN_PURE},
        {"element_size", builtin_element_size, 1, 1, BUILTIN_PURE},
        {"field_offset", builtin_field_offset, 2, 2, BUILTIN_PURE},
    };
    builtins_define(specs, COUNT(specs));
}
