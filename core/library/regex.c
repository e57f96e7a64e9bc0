// Regular expressions, by PCRE2. It is loaded on first use, so that a program without one does not
// pay for it at start-up. Offsets count bytes from 0, as PCRE2's do.
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/platform/system.h"

#include <dlfcn.h>
#include <gc.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// clang-format off
#define ROUTINES(X) \
    X(compile) X(jit_compile) X(code_free) X(pattern_info) X(get_error_message) X(match) \
    X(match_data_create_from_pattern) X(match_data_free) X(get_ovector_pointer) \
    X(get_ovector_count) X(match_context_create) X(jit_stack_create) X(jit_stack_assign)
// clang-format on

#define AS_MEMBER(name) __typeof__(pcre2_##name##_8) *(name);
static struct {
    ROUTINES(AS_MEMBER)
    pcre2_match_context *context; // set once all is loaded
} pcre;

enum { FIRST_STACK_BYTES = 32 << 10, MOST_STACK_BYTES = 64 << 20, MESSAGE_BYTES = 256 };

typedef struct {
    pcre2_code *code;
    pcre2_match_data *groups; // of the last match
} Pattern;

static void *find_routine(void *library, const char *name) {
    void *routine = library ? dlsym(library, name) : NULL;
    if (!routine) raise_message("ErrorException", "regular expressions need PCRE2: %s", dlerror());
    return routine;
}

static void load_library(void) {
    void *library = open_library("pcre2-8", 0, RTLD_LAZY);
#define AS_LOAD(name) pcre.name = find_routine(library, "pcre2_" #name "_8");
    ROUTINES(AS_LOAD)
    pcre.context = pcre.match_context_create(NULL);
    if (!pcre.context) raise_new("OutOfMemoryError", NULL, 0);
    // The whole stack is reserved at once.
    size_t most = memory_room() / 16 < MOST_STACK_BYTES ? memory_room() / 16 : MOST_STACK_BYTES;
    pcre.jit_stack_assign(pcre.context, NULL, pcre.jit_stack_create(FIRST_STACK_BYTES, most, NULL));
    memory_fit_heap();
}

static const char *error_message(int code) {
    PCRE2_UCHAR *message = allocate(MESSAGE_BYTES);
    pcre.get_error_message(code, message, MESSAGE_BYTES);
    return (const char *)message;
}

static void free_collected(void *pattern, void *unused) {
    (void)unused;
    pcre.match_data_free(((Pattern *)pattern)->groups);
    pcre.code_free(((Pattern *)pattern)->code);
}

// regex_compile(text, options)
BUILTIN(regex_compile) {
    const String *text = expect_string(arguments[0]);
    uint32_t options = (uint32_t)expect_int(arguments[1]);
    if (!pcre.context) load_library();
    int fault = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre.compile((PCRE2_SPTR)text->bytes, (size_t)text->length, options, &fault, &offset, NULL);
    if (!code)
        raise_message("ErrorException", "PCRE compilation error: %s at offset %zu",
                      error_message(fault), offset);
    pcre.jit_compile(code, PCRE2_JIT_COMPLETE); // where this fails, `match` interprets
    Pattern *pattern = NEW(Pattern, code, pcre.match_data_create_from_pattern(code, NULL));
    GC_register_finalizer_no_order(pattern, free_collected, NULL, NULL, NULL);
    if (!pattern->groups) raise_new("OutOfMemoryError", NULL, 0);
    return handle_new("regex", pattern);
}

// regex_match(pattern, text, skipped, length, start, options) searches a part of the text, from
// `start` within that part. It gives `nothing`, or the start and end of the match and of each
// group, which are -1 for a group that took no part.
BUILTIN(regex_match) {
    const Pattern *pattern = handle_pointer(arguments[0], "regex");
    const String *text = expect_string(arguments[1]);
    int64_t skipped = expect_int(arguments[2]), length = expect_int(arguments[3]);
    if (skipped < 0 || length < 0 || length > text->length - skipped)
        raise_new("BoundsError", arguments + 1, 2);
    // PCRE2 would trust the caller that a text is valid, and read outside one that is not.
    uint32_t options = (uint32_t)expect_int(arguments[5]) & ~PCRE2_NO_UTF_CHECK;
    int result =
        pcre.match(pattern->code, (PCRE2_SPTR)text->bytes + skipped, (size_t)length,
                   (size_t)expect_int(arguments[4]), options, pattern->groups, pcre.context);
    if (result == PCRE2_ERROR_NOMATCH) return nothing_value;
    if (result < 0) raise_message("ErrorException", "PCRE.exec error: %s", error_message(result));
    int64_t ends = 2 * (int64_t)pcre.get_ovector_count(pattern->groups);
    Array *offsets = array_new(type_array(types.int64, 1), &ends);
    memcpy(offsets->data, pcre.get_ovector_pointer(pattern->groups), ends * sizeof(PCRE2_SIZE));
    return &offsets->header;
}

// The name of each group, or "". An entry of PCRE2's table is the group's number in two bytes,
// the higher first, and then its name.
BUILTIN(regex_group_names) {
    const Pattern *pattern = handle_pointer(arguments[0], "regex");
    uint32_t groups = 0, entries = 0, entry_size = 0;
    PCRE2_SPTR entry = NULL;
    pcre.pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    pcre.pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &entries);
    pcre.pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre.pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, (void *)&entry);
    Value **names = NEW_ARRAY(Value *, groups);
    for (uint32_t i = 0; i < groups; i++) names[i] = string_from("");
    for (uint32_t i = 0; i < entries; i++, entry += entry_size)
        names[(entry[0] << 8 | entry[1]) - 1] = string_from((const char *)entry + 2);
    GC_reachable_here(pattern);
    return &vector_new(types.string, names, groups)->header;
}

void regex_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"regex_compile", regex_compile, 2, 2, BUILTIN_EFFECTFUL},
        {"regex_match", regex_match, 6, 6, BUILTIN_EFFECTFUL},
        {"regex_group_names", regex_group_names, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
