// Types, members and numbers in C's terms.
#include "backends/c/writer.h"
#include "backends/portable/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

// The keywords of C and OpenCL C, and the names of their libraries that generated code must see.
static const char reserved[] =
    " auto break case char const continue default do double else enum extern float for goto if"
    " inline int long register restrict return short signed sizeof static struct switch typedef"
    " union unsigned void volatile while asm typeof bool true false linux unix main printf fputs"
    " stdin stdout stderr errno math_errhandling kernel global local constant private generic half"
    " uchar ushort uint ulong quad complex imaginary pipe uniform read_only write_only read_write"
    " vec_step get_global_id popcount clz as_float as_double as_int as_uint as_long as_ulong"
    " L_tmpnam P_tmpdir M_PI_2 M_PI_4 M_SQRT1_2 CL_VERSION_1_0 CL_VERSION_1_1 CL_VERSION_1_2 ";

static bool is_listed(const char *word) {
    if (strstr(reserved, format(" %s ", word))) return true;
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        const char *function = opencl_spelling(primitive);
        size_t length = strlen(function);
        if (!strncmp(word, function, length) && (!word[length] || !strcmp(word + length, "f")))
            return true;
    }
    return false;
}

// Beside those listed: what looks like a macro, a type of the library, or a vector such as `int2`.
bool is_reserved_in_c(const char *word) {
    static const char scalars[] = " char uchar short ushort int uint long ulong float double half ";
    size_t length = strlen(word), letters = strcspn(word, "0123456789");
    const char *last = strrchr(word, '_');
    if (is_listed(word)) return true;
    if (last && !isalpha(last[1])) return false; // as `claim` renames it: `int_`, `int_2`
    bool is_macro = length > 2 && (letters > 2 || word[1] == '_') && isupper(word[0]) &&
                    strcspn(word, "abcdefghijklmnopqrstuvwxyz") == length;
    return is_macro || (length > 2 && !strcmp(word + length - 2, "_t")) ||
           (!strncmp(word, "cl_", 3) && last > word + 2) ||
           strstr(scalars, format(" %.*s ", (int)letters, word));
}

const char *c_type(Writer *writer, Type *type) {
    static const char *const opencl_integers[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    writer->needs_double |= type == types.float64;
    if (scalar_kind(type) == SCALAR_FLOAT) return type == types.float64 ? "double" : "float";
    if (type == types.boolean) return "bool";
    const char *sign = scalar_kind(type) == SCALAR_SIGNED ? "" : "u";
    return writer->is_opencl ? format("%s%s", sign, opencl_integers[type->family->bytes])
                             : format("%sint%u_t", sign, scalar_width(type));
}

static Name member_name(Type *type, size_t place) {
    Namer namer = {.is_reserved = is_reserved_in_c};
    FieldList fields = fields_of(type);
    Name name = NULL;
    EACH (field, fields)
        if (field.place <= place) name = claim(&namer, field.name);
    return name;
}

static const char *tag_comment(Type *type) {
    Text text = {0};
    EACH (member, type->parameters)
        text_format(&text, "%s %zu for %s", member_index ? "," : " //", member_index + 1,
                    identifier(type_text(member)));
    return text_string(&text);
}

static Name define_struct(Writer *writer, Type *type) {
    Code members = {0};
    FieldList fields = fields_of(type);
    EACH (field, fields)
        code_add(&members, NULL, "%s %s;%s", stored_type(writer, field.type),
                 member_name(type, field.place),
                 type->kind == TYPE_UNION && !field.place ? tag_comment(type) : "");
    Name name = claim(&writer->namer, type_text(type));
    PUSH(writer->globals, name);
    code_add(&writer->structs, NULL, "typedef struct {");
    code_append(&writer->structs, members, "    ");
    code_add(&writer->structs, NULL, "} %s;", name);
    code_add(&writer->structs, NULL, "%s", "");
    return name;
}

const char *stored_type(Writer *writer, Type *type) {
    if (!is_aggregate(type))
        return c_type(writer, writer->is_opencl && type == types.boolean ? types.uint8 : type);
    if (!map_get(&writer->defined, type))
        map_put(&writer->defined, type, define_struct(writer, type));
    return map_get(&writer->defined, type);
}

const char *member_path(Type *type, size_t leaf) {
    Text text = {0};
    FieldPath path = path_to_leaf(type, leaf);
    EACH (field, path) {
        text_format(&text, ".%s", member_name(type, field.place));
        type = field.type;
    }
    return text_string(&text);
}

static Phrase signed_phrase(const char *text) {
    return (Phrase){text, *text == '-' ? UNARY : ATOM, NULL};
}

static Phrase float_phrase(Writer *writer, Type *type, double number) {
    writer->needs_double |= type == types.float64;
    if (isfinite(number))
        return signed_phrase(
            format("%s%s", float_text(type, number), type == types.float32 ? "f" : ""));
    writer->needs_math = true;
    // The macros are floats, which would choose the wrong overload in OpenCL.
    return (Phrase){format("%s%s%s", signbit(number) ? "-" : "",
                           writer->is_opencl && type == types.float64 ? "(double)" : "",
                           isnan(number) ? "NAN" : "INFINITY"),
                    UNARY, NULL};
}

Phrase c_number(Writer *writer, Type *type, uint64_t bits) {
    enum { LARGEST_DECIMAL = 0xffff };
    if (type == types.boolean) return signed_phrase(bits ? "true" : "false");
    if (scalar_kind(type) == SCALAR_FLOAT)
        return float_phrase(writer, type, float_from_bits(type, bits));
    if (scalar_kind(type) == SCALAR_UNSIGNED)
        return signed_phrase(format(bits > LARGEST_DECIMAL ? "0x%" PRIx64 "%s" : "%" PRIu64 "%s",
                                    bits, scalar_width(type) >= 32 ? "u" : ""));
    int64_t number = signed_from_bits(type, bits);
    if (number == INT64_MIN) return signed_phrase(writer->is_opencl ? "LONG_MIN" : "INT64_MIN");
    if (number == INT64_MAX) return signed_phrase(writer->is_opencl ? "LONG_MAX" : "INT64_MAX");
    return signed_phrase(format("%" PRId64, number));
}
