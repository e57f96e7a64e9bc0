#include "repl/help.h"

#include "core/runtime/runtime.h"
#include "core/syntax/spelling.h"

#include <ctype.h>
#include <stdio.h>

static const char keys[] =
    "?name describes a name or a command. Tab completes names, fields and \\pi.\n"
    "Ctrl-R searches the history, Ctrl-C stops a computation, and Ctrl-D leaves.\n"
    "A line that ends in ; shows no value, and `ans` holds the last value.\n";

Binding *find_binding(const char *path, size_t length) {
    Module *module = main_module;
    for (size_t step = measure_name(path); step && step + 1 < length && path[step] == '.';
         step = measure_name(path)) {
        Value *value = binding_peek(module_binding(module, normal_name(path, step)));
        if (!value || value->type != types.module) return NULL;
        module = (Module *)value;
        path += step + 1;
        length -= step + 1;
    }
    return binding_resolve(
        module_binding(*path == '@' ? base_module : module, normal_name(path, length)));
}

static void list_commands(void) {
    EACH (binding, base_module->bindings) {
        const char *text = binding->documentation;
        if (*binding->name != '@' || !text) continue;
        text += strspn(text, " \n");
        printf("  %.*s\n", (int)strcspn(text, "\n"), text);
    }
    fputs(keys, stdout);
}

static void describe(const Binding *binding, const char *topic) {
    if (binding && binding->documentation) {
        const char *text = binding->documentation;
        printf("%s%s", text, *text && text[strlen(text) - 1] == '\n' ? "" : "\n");
    } else if (!binding || !binding->value) {
        printf("There is no help on `%s`. Enter ? alone for the commands.\n", topic);
    } else if (value_isa(binding->value, types.function)) {
        CALL_BASE("display", CALL_BASE("methods", binding->value));
    } else {
        printf("`%s` is of type %s, and has no documentation.\n", topic,
               type_text(binding->value->type));
    }
}

void show_help(const char *topic) {
    topic += strspn(topic, " \t");
    if (*topic == '.' && read_operator(topic).dotted) topic++; // `.+` is `+` on each element
    size_t length = strlen(topic);
    while (length && isspace((unsigned char)topic[length - 1])) length--;
    if (length) describe(find_binding(topic, length), intern_bytes(topic, length));
    else list_commands();
}
