// A `main` that holds the operands' values, calls the function and prints its result.
#include "backends/c/writer.h"
#include "backends/portable/fields.h"

#include <inttypes.h>

static const char *initializer(Writer *writer, const Given *array, Type *element, int64_t index,
                               Field part) {
    if (!is_aggregate(part.type))
        return c_number(writer, part.type, given_leaf(array, element, index, part.first_leaf)).text;
    NameList items = {0};
    FieldList fields = fields_of(part.type);
    EACH (field, fields) {
        field.first_leaf += part.first_leaf;
        PUSH(items, initializer(writer, array, element, index, field));
    }
    return format("{%s}", joined(items, ", "));
}

static void declare_array(Writer *writer, Code *code, const Input *input, const Given *array) {
    const char *declaration =
        format("static %s %s[%" PRId64 "]", stored_type(writer, input->element),
               writer->usage[input->parameter->id].name, array->length ? array->length : 1);
    NameList items = {0};
    for (int64_t i = 0; input_needs_values(writer->portable, input) && i < array->length; i++)
        PUSH(items, initializer(writer, array, input->element, i, (Field){.type = input->element}));
    if (items.count) code_add_list(code, format("%s = {", declaration), items, "};");
    else code_add(code, NULL, "%s;", declaration);
}

static const char *call_text(Writer *writer, Code *code, const Sample *sample) {
    NameList arguments = {0};
    EACH (input, writer->portable->inputs) {
        const Given *given = &sample->data[input_index];
        Name name =
            writer->usage[writer->portable->inputs.items[given->holder]->parameter->id].name;
        writer->usage[input->parameter->id].name = name;
        if (input->element && given->holder == input_index)
            declare_array(writer, code, input, given);
        PUSH(arguments, !input->element ? c_number(writer, input->parameter->type, given->bits).text
                        : given->first  ? format("%s + %" PRId64, name, given->first)
                                        : name);
    }
    return format("%s(%s)", writer->portable->function->name, joined(arguments, ", "));
}

static const char *print_text(const Writer *writer, Type *type, const char *value) {
    NameList arguments = {0};
    EACH (leaf, layout_of(type)->leaves) {
        const char *cast = leaf.type == types.uint64 ? "(unsigned long long)" : "(long long)";
        if (scalar_kind(leaf.type) == SCALAR_FLOAT) cast = "";
        PUSH(arguments, format("%s%s%s", cast, value, member_path(type, leaf_index)));
    }
    return format("printf(\"%s\", %s);", printf_pattern(writer->portable, type, "\\n"),
                  joined(arguments, ", "));
}

static void print_array(Writer *writer, Code *code, const Input *output, const Sample *sample) {
    Name counter = claim(&writer->namer, "k");
    const char *index = counter;
    if (sample->places) {
        NameList places = {0};
        for (int64_t i = 0; i < sample->result_length; i++)
            PUSH(places, format("%" PRId64, sample->places[i]));
        Name table = claim(&writer->namer, "places");
        code_add_list(code, format("static const int64_t %s[] = {", table), places, "};");
        index = format("%s[%s]", table, counter);
    }
    code_add(code, NULL, "for (int64_t %s = 0; %s < %" PRId64 "; %s++)", counter, counter,
             sample->result_length, counter);
    code_add(code, NULL, "    %s",
             print_text(writer, output->element,
                        format("%s[%s]", writer->usage[output->parameter->id].name, index)));
}

Code c_main(Writer *writer, const Sample *sample) {
    const Portable *portable = writer->portable;
    const TypeList *results = &portable->function->result_types;
    Code body = {0}, code = {0};
    const char *call = call_text(writer, &body, sample);
    if (portable->can_fail) {
        code_add(&body, NULL, "if (%s) {", call);
        code_add(&body, NULL, "    fputs(\"Julia would throw here\\n\", stderr);");
        code_add(&body, NULL, "    return 1;");
        code_add(&body, NULL, "}");
    } else if (results->count) {
        code_add(&body, NULL, "%s", print_text(writer, results->items[0], call));
    } else {
        code_add(&body, NULL, "%s;", call);
    }
    if (portable_output(portable)) print_array(writer, &body, portable_output(portable), sample);
    code_add(&code, NULL, "%s", "");
    code_add(&code, NULL, "int main(void) {");
    code_append(&code, body, "    ");
    code_add(&code, NULL, "    return 0;");
    code_add(&code, NULL, "}");
    return code;
}
