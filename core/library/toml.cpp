#include "core/library/toml.h"

#include <toml++/toml.h>

namespace {

template <typename Tell> void walk(const toml::node &node, const Tell &tell) {
    if (const auto *table = node.as_table()) {
        tell(TOML_TABLE);
        for (const auto &[key, value] : *table) {
            tell(TOML_STRING, key.str());
            walk(value, tell);
        }
        tell(TOML_END);
    } else if (const auto *array = node.as_array()) {
        tell(TOML_ARRAY);
        for (const auto &item : *array) walk(item, tell);
        tell(TOML_END);
    } else if (const auto *string = node.as_string()) {
        tell(TOML_STRING, string->get());
    } else {
        tell(TOML_OTHER);
    }
}

} // namespace

void toml_read(const char *text, size_t length, TomlListener *listen, void *context) {
    const auto tell = [=](TomlEvent event, std::string_view words = {}) {
        listen(context, event, words.data(), words.size());
    };
    try {
        walk(toml::parse(std::string_view(text, length)), tell);
    } catch (const toml::parse_error &error) {
        const toml::source_position place = error.source().begin;
        tell(TOML_ERROR, std::to_string(place.line) + ":" + std::to_string(place.column) + ": " +
                             std::string(error.description()));
    }
}
