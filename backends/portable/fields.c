#include "backends/portable/fields.h"

const char *field_name(Type *type, size_t index) {
    if (type->kind == TYPE_UNION) return format("as_%s", type_text(type->parameters.items[index]));
    Name name = type_field_name(type, index);
    return name ? name : format("item%zu", index + 1);
}

FieldList fields_of(Type *aggregate) {
    FieldList fields = {0};
    const Layout *layout = layout_of(aggregate);
    if (layout->storage == STORED_AS_UNION) PUSH(fields, ((Field){"tag", types.uint8, 0, 0}));
    EACH (part, layout->parts)
        if (layout_of(part.type)->leaves.count)
            PUSH(fields, ((Field){field_name(aggregate, part_index), part.type, fields.count,
                                  part.first_leaf}));
    return fields;
}

FieldPath path_to_leaf(Type *type, size_t leaf) {
    FieldPath path = {0};
    while (is_aggregate(type)) {
        FieldList fields = fields_of(type);
        Field holder = {.type = types.any};
        EACH (field, fields)
            if (field.first_leaf <= leaf) holder = field;
        PUSH(path, holder);
        leaf -= holder.first_leaf;
        type = holder.type;
    }
    return path;
}
