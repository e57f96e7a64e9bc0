#include "repl/complete.h"

#include "core/lower/lower.h"
#include "core/object/error.h"
#include "core/syntax/spelling.h"
#include "repl/help.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>

static const char keywords[] =
    "abstract begin break catch const continue else elseif end export false "
    "finally for function global import let local module mutable return "
    "struct true try using where while ";

typedef struct {
    const char *typed;
    NameList candidates;
} Search;

static void offer(Search *search, const char *name, size_t length) {
    size_t typed = strlen(search->typed);
    if (typed <= length && memcmp(name, search->typed, typed) == 0)
        PUSH(search->candidates, intern_bytes(name, length));
}

static void offer_name(Search *search, const char *name) { offer(search, name, strlen(name)); }

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '!' || (byte & 0x80);
}

// Where the name that ends at `end` starts. It is `end` if there is none.
static const char *name_start(const char *line, const char *end) {
    const char *start = end;
    while (start > line && is_name_byte(start[-1])) start--;
    while (start < end && start + measure_name(start) < end) start++;
    return start;
}

// A whole `\name` gives its character, and a part gives the names that start so.
static void offer_symbols(Search *search) {
    for (const char *word = symbol_table; *word; word = strchr(word, ' ') + 1) {
        const char *character = strchr(word, '=') + 1;
        size_t length = (size_t)(character - word) - 1;
        if (length == strlen(search->typed) && memcmp(word, search->typed, length) == 0) {
            search->candidates.count = 0;
            PUSH(search->candidates, intern_bytes(character, strcspn(character, " ")));
            return;
        }
        offer(search, word, length);
    }
}

static void offer_members(Search *search, const Module *module, bool only_exported) {
    EACH (binding, module->bindings)
        if ((binding->value || binding->load || binding->is_imported) &&
            measure_name(binding->name + (*search->typed == '@')) &&
            (binding->is_exported || !only_exported) && !strchr(binding->name, '#'))
            offer_name(search, binding->name);
}

// The value of the `a.b.c` that ends at `end`, or NULL.
static Value *peek_path(const char *line, const char *end) {
    const char *start = name_start(line, end);
    if (start == end) return NULL;
    Name name = normal_name(start, (size_t)(end - start));
    check_stack();
    Value *owner =
        start > line && start[-1] == '.' ? peek_path(line, start - 1) : &main_module->header;
    if (!owner) return NULL;
    if (owner->type == types.module) return binding_peek(module_binding((Module *)owner, name));
    ptrdiff_t index = type_field_index(owner->type, name);
    return index < 0 ? NULL : field_get(owner, (size_t)index);
}

static void offer_fields(Search *search, Value *owner) {
    if (owner->type == types.module) {
        offer_members(search, (Module *)owner, false);
        if (((Module *)owner)->is_part_of_base) offer_members(search, base_module, false);
    }
    for (size_t i = 0; i < field_count(owner); i++)
        if (type_field_name(owner->type, i)) offer_name(search, type_field_name(owner->type, i));
}

// Of the last command on the line, or NULL.
static const char *command_help(const char *line) {
    const char *command = strrchr(line, '@');
    return command ? find_binding(command, 1 + measure_name(command + 1))->documentation : NULL;
}

// A command's options are the words before `=` in its help.
static void offer_options(Search *search, const char *line) {
    const char *help = command_help(line);
    for (const char *sign = help; sign && (sign = strchr(sign, '=')); sign++) {
        const char *start = name_start(help, sign);
        if (start < sign) offer(search, start, (size_t)(sign + 1 - start));
    }
}

// Its help also lists the choices, as in `format=:text|:json`.
static void offer_choices(Search *search, const char *line) {
    const char *help = command_help(line), *sign = strrchr(line, '=');
    if (!help || !sign) return;
    const char *name = name_start(line, sign), *option = format(" %.*s=", (int)(sign - name), name);
    search->typed = sign + 1;
    for (const char *at = help; (at = strstr(at, option));) {
        at += strlen(option);
        const char *end = at + strcspn(at, " ,\n");
        if (!memchr(at, '|', (size_t)(end - at))) continue;
        for (; at < end; at += strcspn(at, "| ,\n") + 1) offer(search, at, strcspn(at, "| ,\n"));
        at = end;
    }
}

static void offer_globals(Search *search) {
    offer_members(search, main_module, false);
    EACH (used, main_module->usings) offer_members(search, used, true);
    for (const char *word = keywords; *word; word = strchr(word, ' ') + 1)
        offer(search, word, strcspn(word, " "));
}

// The start of the string that is open at the end of the line, or NULL.
static const char *open_string(const char *line) {
    const char *start = NULL;
    for (; *line; line++) {
        bool quotes_next = start ? *line == '\\' : strncmp(line, "'\"'", 3) == 0;
        if (quotes_next && line[1]) line++;
        else if (*line == '"') start = start ? NULL : line + 1;
    }
    return start;
}

// A name that a string could not hold as it stands is left out.
static void offer_paths(Search *search, const char *path) {
    const char *slash = strrchr(path, '/');
    search->typed = slash ? slash + 1 : path;
    Text pattern = {0};
    for (const char *at = path; *at; at++)
        text_format(&pattern, "%s%c", strchr("*?[", *at) ? "\\" : "", *at);
    glob_t found = {0};
    glob(format("%s*", text_string(&pattern)), GLOB_MARK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i] + (search->typed - path), *end = name;
        while (!iscntrl((unsigned char)*end) && !strchr("\"$\\", *end)) end++;
        if (!*end) offer_name(search, name);
    }
    globfree(&found);
}

static void gather(Search *search, const char *line) {
    const char *backslash = strrchr(line, '\\');
    search->typed = backslash;
    if (backslash) offer_symbols(search);
    if (search->candidates.count) return;
    const char *string = open_string(line);
    if (string && !strchr(string, '$')) {
        offer_paths(search, string);
        return;
    }
    offer_choices(search, line);
    if (search->candidates.count) return;
    const char *start = search->typed = name_start(line, line + strlen(line));
    int before = start > line ? start[-1] : ' ';
    if (before == '@') {
        search->typed--;
        offer_globals(search);
    } else if (before == '.') {
        Value *owner = peek_path(line, start - 1);
        if (owner) offer_fields(search, owner);
    } else {
        if (*start || before == ' ') offer_options(search, line);
        if (*start) offer_globals(search);
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const Name *)left, *(const Name *)right);
}

Completion complete(const char *line) {
    Handler handler;
    if (!TRY(&handler)) return (Completion){0}; // an undefined field has nothing to offer
    Search search = {0};
    gather(&search, line);
    handler_pop(&handler);
    Completion result = {.replaced = strlen(search.typed)};
    NameList found = search.candidates;
    if (found.count) qsort((void *)found.items, found.count, sizeof(Name), compare_names);
    EACH (name, found)
        if (!result.candidates.count || name != LAST(result.candidates))
            PUSH(result.candidates, name);
    return result;
}

// The `a.b.c` or `@m` that ends at `end`.
static const char *path_before(const char *text, const char *end) {
    const char *start = name_start(text, end);
    while (start > text && start[-1] == '.' && name_start(text, start - 1) < start - 1)
        start = name_start(text, start - 1);
    start -= start > text && start[-1] == '@';
    return format("%.*s", (int)(end - start), start);
}

static const char *called_function(const char *text, const char *cursor) {
    for (int depth = 0; cursor-- > text;) {
        depth += (*cursor == ')') - (*cursor == '(');
        if (depth >= 0) continue;
        const char *name = path_before(text, cursor - (cursor > text && cursor[-1] == '.'));
        if (*name) return name;
        depth = 0;
    }
    return "";
}

const char *topic_at(const char *text, const char *cursor) {
    const char *end = cursor + (*cursor == '@');
    while (is_name_byte(*end)) end++;
    if (name_start(text, end) < end) return path_before(text, end);
    size_t length = read_operator(cursor).length;
    return length ? format("%.*s", (int)length, cursor) : called_function(text, cursor);
}
