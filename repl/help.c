#include "repl/help.h"

#include "core/expand/nodes.h"
#include "core/library/io.h"
#include "core/lower/lower.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/syntax/spelling.h"
#include "introspect/render/wrap.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

enum { SUMMARY_COLUMN = 18 };

static const char *const syntax_topics[][2] = {
    {".", "`f.(x, y)` and `x .+ y` work on each element, and stretch dimensions of length 1. Dots "
          "that touch run as one loop."},
    {"=", "`y = ex` gives a value a name. `y .= ex` stores each element into the array `y`."},
    {"@.",
     "`@. y = 2x + sin(x)` puts a dot on every call and operator. `$f(x)` keeps a call whole."},
    {"@view", "`@view A[:, 1]` is that slice without a copy."},
    {"@views", "`@views y .= A[:, 1] .+ A[:, 2]` takes every slice in it without a copy."},
};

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
    Binding *binding = binding_resolve(module_binding(module, normal_name(path, length)));
    if (binding->value || binding->is_declared || module != main_module) return binding;
    // Listings show names that Base does not export, such as `materialize`.
    Binding *in_base = module_binding(base_module, binding->name);
    return in_base->documentation ? in_base : binding;
}

static const char *fitted(const char *text) {
    return wrapped_text(text, isatty(STDOUT_FILENO) ? (size_t)display_size.columns : SIZE_MAX);
}

static void print_lines(const char *text) { fputs(fitted(text), stdout); }

// A command's help starts with its name and summary, and the first indented line is an example.
// That of any other macro starts with a backtick.
static void list_commands(void) {
    EACH (binding, base_module->bindings) {
        const char *text = binding->documentation;
        if (*binding->name != '@' || !text || *text != '@') continue;
        const char *example = strstr(text, "\n    @");
        print_lines(format("  %.*s", (int)strcspn(text, "\n"), text));
        if (!example) continue;
        example = strchr(example, '@');
        printf("%*s%.*s\n", SUMMARY_COLUMN, "", (int)strcspn(example, "\n"), example);
    }
    print_lines("?name describes a name or a command. Tab completes names, paths and \\pi.");
    if (!notebook)
        print_lines("Ctrl-R searches the history, Ctrl-C stops a computation, and Ctrl-D leaves.");
    print_lines("A line that ends in ; shows no value, and `ans` holds the last value.");
}

// NULL unless the topic is syntax, or a macro that is no command.
static const char *syntax_help(Name topic) {
    for (size_t i = 0; i < COUNT(syntax_topics); i++)
        if (topic == intern(syntax_topics[i][0])) return syntax_topics[i][1];
    const Value *macro = *topic == '@' ? module_binding(base_module, topic)->value : NULL;
    if (!macro || macro->type != types.handle) return NULL;
    return format("`%s` is Julia's macro of that name.", topic);
}

// `.+` is `+` on each element, and `f.` is `f`.
static Name bare_topic(const char *topic) {
    if (*topic == '.' && read_operator(topic).dotted) topic++;
    size_t length = strlen(topic);
    while (length && isspace((unsigned char)topic[length - 1])) length--;
    if (length > 1 && topic[length - 1] == '.' && measure_name(topic) == length - 1) length--;
    return intern_bytes(topic, length);
}

const char *help_text(const char *topic) {
    topic = bare_topic(topic);
    const Binding *binding = find_binding(topic, strlen(topic));
    const char *text =
        binding && binding->documentation ? binding->documentation : syntax_help(topic);
    if (text) return fitted(text);
    if (!binding || !binding->value) return NULL;
    if (!value_isa(binding->value, types.function))
        return format("`%s` is of type %s, and has no documentation.\n", topic,
                      type_text(binding->value->type));
    Value *methods = CALL_BASE("methods", binding->value);
    return format("%s\n", expect_string(CALL_BASE("displayed_text", methods))->bytes);
}

void show_help(const char *topic) {
    Name name = bare_topic(topic);
    const char *text = *name ? help_text(topic) : NULL;
    if (text) fputs(text, stdout);
    else if (*name) printf("There is no help on `%s`. Enter ? alone for the commands.\n", name);
    else list_commands();
}
