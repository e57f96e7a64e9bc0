// Making JSON. Jansson reports a failure by a result that is easy to drop, and then a key is
// missing, so its functions that can fail are called only here.
#pragma once

#include <jansson.h>

void json_start(void);
// Each byte that is not UTF-8 becomes U+FFFD. NULL gives null.
json_t *json_text(const char *text);
// The same for text that may hold zero bytes.
json_t *json_text_of(const char *text, size_t size);
// As `json_pack`. Its `s` is for our own words, and the user's go through `json_text`.
json_t *json_make(const char *pattern, ...);
void json_put(json_t *object, const char *key, json_t *value);
void json_put_all(json_t *object, json_t *others);
void json_push(json_t *array, json_t *item);
const char *json_written(const json_t *json, size_t flags);

// `path` has keys with dots between, or is empty for the value itself. NULL if there is none.
json_t *json_at(const json_t *json, const char *path);
// Empty unless there is a string.
const char *json_text_at(const json_t *json, const char *path);

#ifndef DEFINES_JSON_BUILD
#pragma GCC poison json_pack json_string json_string_nocheck json_dumps json_object_set_new
#pragma GCC poison json_object_update json_object_update_new json_array_append_new
#endif
