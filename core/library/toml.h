// Reads TOML, as a sequence of events.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// A table has a TOML_STRING for the key before each value. Any other scalar is a TOML_OTHER.
// NOLINTNEXTLINE(performance-enum-size): C11 cannot choose the type
typedef enum { TOML_TABLE, TOML_ARRAY, TOML_END, TOML_STRING, TOML_OTHER, TOML_ERROR } TomlEvent;
typedef void TomlListener(void *context, TomlEvent event, const char *text, size_t length);

// An error is the only event, and its text starts with the line and column.
void toml_read(const char *text, size_t length, TomlListener *listen, void *context);

#ifdef __cplusplus
}
#endif
