#include "core/object/types/layout.h"

#include "core/object/error.h"

enum { DEEPEST_INLINE = 64 };

#define READ_AS(T, place) (*(T *)memcpy(&(T){0}, place, sizeof(T)))

static size_t align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static bool is_splittable(const Type *type) {
    if (type->kind != TYPE_UNION || type->parameters.count > MAXIMUM_SPLIT) return false;
    EACH (member, type->parameters)
        if (!member->is_concrete && !type_is_exact(member)) return false;
    return true;
}

static bool has_fields(const Type *type) {
    return type->is_concrete && !type->family->is_opaque && !type->family->scalar;
}

// Where `new` may leave fields unset, a value needs an object of its own, unless all are numbers.
static bool is_always_complete(Type *type) {
    if (type->family->initialized >= type_fields(type)->count) return true;
    EACH (field, *type_fields(type))
        if (!field->is_concrete || !field->family->scalar) return false;
    return true;
}

static bool may_be_inline(Type *type) {
    return has_fields(type) && !type->family->is_mutable && is_always_complete(type);
}

// Whether storing `type` inline would store `outer` inside itself.
static bool contains(Type *type, const Type *outer, unsigned depth) {
    if (type->layout || !(is_splittable(type) || may_be_inline(type))) return false;
    if ((depth && type == outer) || depth > DEEPEST_INLINE) return true;
    const TypeList *parts = type->kind == TYPE_UNION ? &type->parameters : type_fields(type);
    EACH (part, *parts)
        if (contains(part, outer, depth + 1)) return true;
    return false;
}

static void store_as_leaf(Layout *layout, Storage storage, Type *leaf, size_t size) {
    layout->storage = storage;
    layout->size = layout->alignment = size;
    layout->witness = storage == STORED_AS_POINTER ? 0 : -1;
    layout->leaves.count = 0;
    PUSH(layout->leaves, ((Leaf){leaf, 0}));
}

static void store_as_pointer(Layout *layout) {
    store_as_leaf(layout, STORED_AS_POINTER, types.any, sizeof(Value *));
}

// Places `parts` one after another, behind what the layout already holds.
static void append_parts(Layout *layout, const TypeList *parts) {
    EACH (type, *parts) {
        const Layout *part = layout_of(type);
        size_t offset = align_up(layout->size, part->alignment);
        PUSH(layout->parts, ((Part){type, offset, layout->leaves.count}));
        if (layout->witness < 0 && part->witness >= 0)
            layout->witness = (ptrdiff_t)layout->leaves.count + part->witness;
        EACH (leaf, part->leaves) PUSH(layout->leaves, ((Leaf){leaf.type, offset + leaf.offset}));
        layout->size = offset + part->size;
        if (part->alignment > layout->alignment) layout->alignment = part->alignment;
        layout->is_bits &= part->is_bits;
    }
    layout->data_size = layout->size = align_up(layout->size, layout->alignment);
    EACH (leaf, layout->leaves)
        if (leaf.type == types.any) PUSH(layout->pointer_offsets, leaf.offset);
    layout->data_has_pointers = layout->pointer_offsets.count;
}

static Layout lay_out_fields(Type *type) {
    Layout layout = {.storage = STORED_AS_FIELDS, .alignment = 1, .witness = -1, .is_bits = true};
    append_parts(&layout, type_fields(type));
    return layout;
}

static Layout lay_out_union(Type *type) {
    Layout layout = {0};
    store_as_leaf(&layout, STORED_AS_UNION, types.uint8, 1);
    append_parts(&layout, &type->parameters);
    layout.witness = layout.data_has_pointers ? 0 : -1;
    return layout;
}

// The layout is published before its fields are laid out, since they may lead back to it.
static const Layout *lay_out_object(Type *type) {
    Layout *layout = NEW(Layout, .data_has_pointers = true);
    store_as_pointer(layout);
    type->layout = layout;
    if (!has_fields(type)) return layout;
    Layout fields = lay_out_fields(type);
    layout->parts = fields.parts;
    layout->pointer_offsets = fields.pointer_offsets;
    layout->data_size = fields.data_size;
    layout->data_has_pointers = fields.data_has_pointers;
    return layout;
}

const Layout *compute_layout(Type *type) {
    check_stack();
    Layout layout = {.storage = STORED_AS_FIELDS, .alignment = 1, .witness = -1};
    if (type->kind == TYPE_BOTTOM || type_singleton_parameter(type)) {
        layout.instance = (Value *)type_singleton_parameter(type);
    } else if (type->is_concrete && type->family->scalar) {
        store_as_leaf(&layout, STORED_AS_SCALAR, type, type->family->bytes);
        layout.data_size = layout.size;
        layout.is_bits = true;
    } else if (is_splittable(type)) {
        layout = lay_out_union(type);
    } else if (may_be_inline(type) && !contains(type, type, 0)) {
        layout = lay_out_fields(type);
        if (layout.leaves.count > MAXIMUM_LEAVES) store_as_pointer(&layout);
        if (!layout.leaves.count)
            layout.instance = type->family->builtin ? type->family->builtin : NEW(Value, type);
    } else {
        return lay_out_object(type);
    }
    return type->layout = duplicate(&layout, sizeof layout);
}

bool layout_has_pointers(const Layout *layout) {
    EACH (leaf, layout->leaves)
        if (leaf.type == types.any) return true;
    return false;
}

size_t leaf_size(Leaf leaf) {
    return leaf.type == types.any ? sizeof(Value *) : leaf.type->family->bytes;
}

// Most values are one word, and a copy of a known size is no call.
static inline void copy_bytes(void *to, const void *from, size_t size) {
    if (size == sizeof(uint64_t)) memcpy(to, from, sizeof(uint64_t));
    else if (size == 1) memcpy(to, from, 1);
    else memcpy(to, from, size);
}

static inline uint64_t read_leaf(Leaf leaf, const void *address) {
    const char *place = (const char *)address + leaf.offset;
    switch (leaf_size(leaf)) {
    case 1: return *(const uint8_t *)place;
    case 2: return READ_AS(uint16_t, place);
    case 4: return READ_AS(uint32_t, place);
    default: return READ_AS(uint64_t, place);
    }
}

static const Part *member_with_tag(const Layout *layout, uint8_t tag) {
    return &layout->parts.items[tag >= 1 && tag <= layout->parts.count ? tag - 1 : 0];
}

const Part *layout_member_at(const Layout *layout, const void *address) {
    return member_with_tag(layout, *(const uint8_t *)address);
}

Value *layout_load(Type *type, const void *address) {
    const Layout *layout = layout_of(type);
    if (layout->storage == STORED_AS_POINTER) return READ_AS(Value *, address);
    if (layout->storage == STORED_AS_SCALAR)
        return box_bits(type, read_leaf(layout->leaves.items[0], address));
    if (!layout->leaves.count) return layout->instance;
    if (layout->witness >= 0 && !read_leaf(layout->leaves.items[layout->witness], address))
        return NULL;
    if (layout->storage == STORED_AS_UNION) {
        const Part *member = layout_member_at(layout, address);
        return layout_load(member->type, (const char *)address + member->offset);
    }
    Value *value = value_allocate(type);
    copy_bytes(value_data(value), address, layout->size);
    return value;
}

void layout_store(Type *type, void *address, Value *value) {
    const Layout *layout = layout_of(type);
    if (layout->storage == STORED_AS_POINTER) {
        *(Value **)address = value;
    } else if (layout->storage != STORED_AS_UNION) {
        copy_bytes(address, value_data(value), layout->size);
    } else {
        memset(address, 0, layout->size);
        EACH (member, layout->parts) {
            if (!value_isa(value, member.type)) continue;
            *(uint8_t *)address = (uint8_t)(member_index + 1);
            layout_store(member.type, (char *)address + member.offset, value);
            return;
        }
    }
}

static uint64_t *spill_leaves(const Layout *layout, const void *address, uint64_t *words) {
    EACH (leaf, layout->leaves) *words++ = read_leaf(leaf, address);
    return words;
}

uint64_t *layout_spill(Type *type, Value *value, uint64_t *words) {
    const Layout *layout = layout_of(type);
    if (layout->storage == STORED_AS_POINTER) {
        *words = (uintptr_t)value;
        return words + 1;
    }
    if (layout->storage != STORED_AS_UNION) return spill_leaves(layout, value_data(value), words);
    uint64_t buffer[layout->size / sizeof(uint64_t) + 1];
    layout_store(type, buffer, value);
    return spill_leaves(layout, buffer, words);
}

// A scalar or a pointer, whose word begins with its bytes.
static bool is_one_leaf(const Layout *layout) {
    return layout->storage == STORED_AS_POINTER || layout->storage == STORED_AS_SCALAR;
}

const uint64_t *layout_gather(Type *type, const uint64_t *words, Value **value) {
    const Layout *layout = layout_of(type);
    if (is_one_leaf(layout)) {
        *value = layout_load(type, words);
        return words + 1;
    }
    uint64_t buffer[layout->size / sizeof(uint64_t) + 1];
    memset(buffer, 0, sizeof buffer);
    EACH (leaf, layout->leaves) copy_bytes((char *)buffer + leaf.offset, words++, leaf_size(leaf));
    *value = layout_load(type, buffer);
    return words;
}
