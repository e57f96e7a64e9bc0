#include "introspect/commands/options.h"

#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"

#define AS_OPTION_ROW(id, name, takes, meaning) {name, takes, meaning},
static const struct {
    const char *name, *takes, *meaning;
} table[] = {OPTIONS(AS_OPTION_ROW)};

static bool is_accepted(uint64_t accepted, size_t id) { return accepted >> id & 1; }

static const char *values_text(size_t id) {
    const char *takes = table[id].takes;
    if (*takes == 'B') return "true|false";
    if (*takes == 'T') return "(N, …)";
    if (*takes != ':') return *takes == 'I' ? "N" : "\"…\"";
    char *text = (char *)format("%s", takes);
    for (char *space = NULL; (space = strchr(text, ' '));) *space = '|';
    return text;
}

bool is_option_name(const char *name) {
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (strcmp(table[id].name, name) == 0) return true;
    return false;
}

static const char *options_text(uint64_t accepted) {
    Text text = {0};
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (is_accepted(accepted, id))
            text_format(&text, "%s%s=%s", text.length ? ", " : "", table[id].name, values_text(id));
    return text_string(&text);
}

const char *options_help(uint64_t accepted) {
    const char *forms[OPTION_COUNT];
    size_t widths[OPTION_COUNT], widest = 0;
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        forms[id] = format("%s=%s", table[id].name, values_text(id));
        widths[id] = count_characters(forms[id], strlen(forms[id]));
        if (is_accepted(accepted, id) && widths[id] > widest) widest = widths[id];
    }
    Text text = {0};
    text_append(&text, "Options, before the expression:");
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (is_accepted(accepted, id))
            text_format(&text, "\n  %s%*s  %s", forms[id], (int)(widest - widths[id]), "",
                        table[id].meaning);
    return text_string(&text);
}

static bool fits(size_t id, Value *value) {
    const char *takes = table[id].takes;
    if (*takes == 'T') return type_is_tuple(value->type);
    if (*takes != ':') return &value->type->header == base_value(takes);
    return value->type == types.symbol && !strchr(((Symbol *)value)->name, ' ') &&
           strstr(format("%s ", takes), format(":%s ", ((Symbol *)value)->name));
}

Choices choices_read(const char *command, uint64_t accepted, Value *named_tuple) {
    if (field_count(named_tuple)) expect_type_of(named_tuple, types.named_tuple);
    Choices choices = {0};
    for (size_t i = 0; i < field_count(named_tuple); i++) {
        Name name = type_field_name(named_tuple->type, i);
        Value *value = field_get(named_tuple, i);
        size_t id = 0;
        while (id < OPTION_COUNT &&
               !(is_accepted(accepted, id) && strcmp(table[id].name, name) == 0))
            id++;
        if (id == OPTION_COUNT)
            raise_message("ArgumentError", "@%s has no option `%s`; it takes %s", command, name,
                          options_text(accepted));
        if (!fits(id, value))
            raise_message("ArgumentError", "@%s takes %s=%s, not %s", command, name,
                          values_text(id), ((String *)CALL_BASE("brief_text", value))->bytes);
        choices.values[id] = value;
    }
    return choices;
}

bool chosen_flag(const Choices *choices, OptionId id, bool otherwise) {
    return choices->values[id] ? unbox_bool(choices->values[id]) : otherwise;
}

const char *chosen_text(const Choices *choices, OptionId id) {
    const Value *value = choices->values[id];
    if (!value) return NULL;
    return value->type == types.symbol ? ((const Symbol *)value)->name
                                       : ((const String *)value)->bytes;
}

bool is_chosen(const Choices *choices, OptionId id, const char *symbol) {
    return choices->values[id] && strcmp(chosen_text(choices, id), symbol) == 0;
}
