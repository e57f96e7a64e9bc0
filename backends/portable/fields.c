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
        while (LAST(fields).first_leaf > leaf) fields.count--;
        PUSH(path, LAST(fields));
        leaf -= LAST(fields).first_leaf;
        type = LAST(fields).type;
    }
    return path;
}
