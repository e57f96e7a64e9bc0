#define DEFINES_JSON_BUILD
#include "introspect/render/json_build.h"

#include "core/object/error.h"

#include <utf8proc.h>

static void leave_to_collector(void *memory) { (void)memory; }

// `allocate` raises when it fails, so Jansson never lacks memory.
void json_start(void) { json_set_alloc_funcs(allocate, leave_to_collector); }

static void expect(bool has_worked, const char *action) {
    if (!has_worked) raise_message("ErrorException", "could not make JSON: %s", action);
}

json_t *json_text(const char *text) {
    return text ? json_text_of(text, strlen(text)) : json_null();
}

json_t *json_text_of(const char *text, size_t size) {
    Text valid = {0};
    for (const char *end = text + size; text < end;) {
        utf8proc_ssize_t length =
            utf8proc_iterate((const uint8_t *)text, end - text, &(utf8proc_int32_t){0});
        if (length > 0) text_append_bytes(&valid, text, (size_t)length);
        else text_append(&valid, "\uFFFD");
        text += length > 0 ? length : 1;
    }
    json_t *string = json_stringn(text_string(&valid), valid.length);
    expect(string, "a string was refused");
    return string;
}

json_t *json_make(const char *pattern, ...) {
    json_error_t error;
    va_list arguments;
    va_start(arguments, pattern);
    json_t *json = json_vpack_ex(&error, 0, pattern, arguments);
    va_end(arguments);
    expect(json, error.text);
    return json;
}

void json_put(json_t *object, const char *key, json_t *value) {
    expect(json_object_set_new(object, key, value) == 0, "a key was refused");
}

void json_put_all(json_t *object, json_t *others) {
    expect(json_object_update(object, others) == 0, "a key was refused");
}

void json_push(json_t *array, json_t *item) {
    expect(json_array_append_new(array, item) == 0, "an item was refused");
}

const char *json_written(const json_t *json, size_t flags) {
    const char *text = json_dumps(json, flags);
    expect(text, "it cannot be written");
    return text;
}

json_t *json_at(const json_t *json, const char *path) {
    for (size_t length = 0; *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        json = json_object_getn(json, path, length);
    }
    return (json_t *)json;
}

const char *json_text_at(const json_t *json, const char *path) {
    const char *text = json_string_value(json_at(json, path));
    return text ? text : "";
}
