// Making values, reading their fields, and comparing them.
#include "core/object/error.h"
#include "core/object/types/layout.h"

enum { SMALLEST_SHARED_INT = -64, SHARED_INTS = 1088 };

Value *nothing_value;
uint64_t program_bytes;

bool value_isa(Value *value, Type *type) {
    return value->type == type || type == types.any || is_subtype(dispatch_type(value), type);
}

// The collector does not scan the header of an object without pointers, so its type is kept here.
static Value *allocate_unscanned(Type *type, size_t size) {
    static TypeList kept;
    if (!type->is_kept) PUSH(kept, type);
    type->is_kept = true;
    return memset(allocate_bytes(size), 0, size);
}

// Julia keeps the `Ref` of a dot's scalar, like any immutable value, off the heap.
static bool is_counted(const Family *family) {
    static Name reference;
    if (!reference) reference = intern("RefValue");
    return family->is_mutable && !(family->module == base_module && family->name == reference);
}

Value *value_allocate(Type *type) {
    const Layout *layout = layout_of(type);
    if (layout->instance) return layout->instance;
    size_t size = sizeof(Value) + layout->data_size;
    Value *value = layout->data_has_pointers ? allocate(size) : allocate_unscanned(type, size);
    value->type = type;
    if (is_counted(type->family)) program_bytes += counted_object(size);
    return value;
}

typedef struct {
    Value header;
    uint64_t bits;
} Boxed;

static Value *box_word(Type *type, uint64_t bits) {
    Boxed *boxed = allocate_bytes(sizeof(Boxed));
    *boxed = (Boxed){{type}, bits};
    return &boxed->header;
}

Value *box_bits(Type *type, uint64_t bits) {
    if (type == types.int64) return box_int((int64_t)bits);
    if (type == types.boolean) return box_bool(bits & 1);
    return box_word(type, bits);
}

Value *box_int(int64_t number) {
    static Boxed shared[SHARED_INTS];
    uint64_t index = (uint64_t)number - (uint64_t)SMALLEST_SHARED_INT;
    if (index >= SHARED_INTS) return box_word(types.int64, (uint64_t)number);
    shared[index] = (Boxed){{types.int64}, (uint64_t)number};
    return &shared[index].header;
}

Value *box_float(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return box_word(types.float64, bits);
}

Value *box_bool(bool truth) {
    static Boxed shared[2];
    shared[truth] = (Boxed){{types.boolean}, truth};
    return &shared[truth].header;
}

uint64_t unbox_bits(const Value *value) {
    switch (value->type->family->bytes) {
    case 1: return *(uint8_t *)value_data(value);
    case 2: return *(uint16_t *)value_data(value);
    case 4: return *(uint32_t *)value_data(value);
    default: return *(uint64_t *)value_data(value);
    }
}

String *string_allocate(size_t length) {
    String *string = allocate_bytes(sizeof(String) + length + 1);
    string->header.type = types.string;
    string->length = (int64_t)length;
    string->bytes[length] = '\0';
    program_bytes += (sizeof(String) + length + 8) & ~(size_t)7;
    return string;
}

Value *string_new(const char *bytes, size_t length) {
    String *string = string_allocate(length);
    move_elements(string->bytes, bytes, length, 1);
    return &string->header;
}

Value *symbol_new(Name name) {
    static Map symbols;
    Symbol *symbol = map_get(&symbols, name);
    if (!symbol) map_put(&symbols, name, symbol = NEW(Symbol, {types.symbol}, name));
    return &symbol->header;
}

Value *handle_new(const char *kind, const void *pointer) {
    return &NEW(Handle, {types.handle}, kind, (void *)pointer)->header;
}

void *handle_pointer(Value *handle, const char *kind) {
    if (handle->type != types.handle || strcmp(((Handle *)handle)->kind, kind) != 0)
        raise_type_error(kind, types.handle, handle);
    return ((Handle *)handle)->pointer;
}

static Value *fill_fields(Type *type, Value *const *fields, size_t count) {
    Value *value = value_allocate(type);
    for (size_t i = 0; i < count; i++) field_set(value, i, fields[i]);
    return value;
}

Value *tuple_new(Value *const *items, size_t count) {
    Type *few[8] = {0};
    Type **elements = count <= COUNT(few) ? few : NEW_ARRAY(Type *, count);
    for (size_t i = 0; i < count; i++) elements[i] = items[i]->type;
    return fill_fields(type_data(types.tuple->family, elements, count), items, count);
}

Value *int_tuple_new(const int64_t *items, size_t count) {
    Value *tuple = value_allocate(type_int_tuple(count));
    if (count) memcpy(value_data(tuple), items, count * sizeof *items);
    return tuple;
}

Value *struct_new(Type *type, Value *const *fields, size_t count) {
    if (!type->is_concrete || type->family->is_opaque || type->family->scalar)
        raise_message("ArgumentError", "`new` cannot make a %s", type_text(type));
    const TypeList *expected = type_fields(type);
    size_t least = type->family->initialized;
    if (count > expected->count || count < (least < expected->count ? least : expected->count))
        raise_message("ArgumentError", "`new` got %zu values for the %zu fields of %s", count,
                      expected->count, type_text(type));
    for (size_t i = 0; i < count; i++)
        if (!value_isa(fields[i], expected->items[i]))
            raise_type_error("new", expected->items[i], fields[i]);
    return fill_fields(type, fields, count);
}

size_t field_count(const Value *value) { return layout_of(value->type)->parts.count; }

Value *field_peek(const Value *value, size_t index) {
    const Part *field = &layout_of(value->type)->parts.items[index];
    return layout_load(field->type, (char *)value_data(value) + field->offset);
}

Value *field_get(const Value *value, size_t index) {
    Value *item = field_peek(value, index);
    if (!item) raise_new("UndefRefError", NULL, 0);
    return item;
}

void field_set(Value *value, size_t index, Value *item) {
    const Part *field = &layout_of(value->type)->parts.items[index];
    layout_store(field->type, (char *)value_data(value) + field->offset, item);
}

static bool has_identity(const Type *type) {
    return type->family->is_mutable || (type->family->is_opaque && type != types.string);
}

bool values_identical(const Value *left, const Value *right) {
    if (left == right) return true;
    if (!left || !right || left->type != right->type || has_identity(left->type)) return false;
    if (left->type->family->scalar) return unbox_bits(left) == unbox_bits(right);
    if (left->type == types.string) {
        const String *a = (const String *)left, *b = (const String *)right;
        return a->length == b->length && memcmp(a->bytes, b->bytes, (size_t)a->length) == 0;
    }
    check_stack();
    for (size_t i = 0; i < field_count(left); i++)
        if (!values_identical(field_peek(left, i), field_peek(right, i))) return false;
    return true;
}

uint64_t value_hash(const Value *value) {
    if (!value) return 0;
    if (value_is_type(value)) return ((const Type *)value)->hash;
    uint64_t hash = value->type->hash;
    if (value->type == types.symbol) {
        Name name = ((const Symbol *)value)->name;
        return hash_mix(hash, hash_bytes(name, strlen(name)));
    }
    if (has_identity(value->type)) return hash_mix(hash, (uintptr_t)value);
    if (value->type->family->scalar) return hash_mix(hash, unbox_bits(value));
    if (value->type == types.string)
        return hash_bytes(((const String *)value)->bytes, (size_t)((const String *)value)->length);
    check_stack();
    for (size_t i = 0; i < field_count(value); i++)
        hash = hash_mix(hash, value_hash(field_peek(value, i)));
    return hash;
}
