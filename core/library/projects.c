// What core/prelude/packages needs from C to read projects and depots.
#include "core/library/library.h"
#include "core/library/toml.h"
#include "core/object/builtin.h"
#include "core/object/options.h"

#include <unistd.h>

static void note_event(void *events, TomlEvent event, const char *text, size_t length) {
    static const char *const names[] = {[TOML_TABLE] = "table",
                                        [TOML_ARRAY] = "array",
                                        [TOML_END] = "end",
                                        [TOML_OTHER] = "other",
                                        [TOML_ERROR] = "error"};
    if (names[event]) PUSH(*(ValueList *)events, symbol_new(intern(names[event])));
    if (event == TOML_STRING || event == TOML_ERROR)
        PUSH(*(ValueList *)events, string_new(text, length));
}

// toml_events(text): a string for each key and string, and a symbol for every other event.
BUILTIN(toml_events) {
    const String *text = expect_string(arguments[0]);
    ValueList events = {0};
    toml_read(text->bytes, (size_t)text->length, note_event, &events);
    return &vector_new(types.any, events.items, events.count)->header;
}

// checksum_step(crc, byte) continues a CRC-32C.
BUILTIN(checksum_step) {
    const uint32_t reversed_polynomial = 0x82f63b78;
    uint32_t crc = ~(uint32_t)expect_int(arguments[0]) ^ (uint8_t)expect_int(arguments[1]);
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? reversed_polynomial : 0);
    return box_int(~crc);
}

// The program may have left it by the time that it uses a package.
static const char *first_folder;

BUILTIN(starting_folder) { return string_from(first_folder ? first_folder : "."); }

BUILTIN(project_option) { return options.project ? string_from(options.project) : nothing_value; }

void projects_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"toml_events", toml_events, 1, 1, BUILTIN_EFFECTFUL},
        {"checksum_step", checksum_step, 2, 2, BUILTIN_PURE},
        {"starting_folder", starting_folder, 0, 0, BUILTIN_EFFECTFUL},
        {"project_option", project_option, 0, 0, BUILTIN_EFFECTFUL},
    };
    first_folder = get_current_dir_name();
    builtins_define(specs, COUNT(specs));
}
