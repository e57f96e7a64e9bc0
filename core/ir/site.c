#include "core/ir/site.h"

#include "core/object/module.h"
#include "core/object/types/layout.h"

Span site_operand(const Site *site, size_t place, size_t count) {
    size_t written = site->operands.count + site->trailing.count;
    if (site->has_splat ? count < written : count != written) return (Span){0};
    if (place < site->operands.count) return site->operands.items[place];
    size_t first = count - site->trailing.count;
    return place >= first ? site->trailing.items[place - first] : (Span){0};
}

bool type_is_broadcasted(const Type *type) {
    static Name name;
    if (!name) name = intern("Broadcasted");
    return type->kind == TYPE_DATA && type->family->name == name &&
           type->family->module == base_module;
}

Value *site_attach(Value *value, Value *site) {
    if (!type_is_broadcasted(value->type) || field_get(value, BROADCASTED_SITE) != nothing_value)
        return value;
    Value *copy = duplicate(value, sizeof(Value) + layout_of(value->type)->data_size);
    field_set(copy, BROADCASTED_SITE, site);
    return copy;
}

const Site *site_of_value(Value *field) {
    return field && field != nothing_value ? handle_pointer(field, "site") : NULL;
}
