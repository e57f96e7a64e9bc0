// Lists assembly. A `.loc` directive gives the origin of the instructions after it, and LLVM's
// comments tell which blocks make up each loop.
#include "backends/llvm/listing.h"
#include "core/object/error.h"

#include <stdlib.h>

typedef struct {
    const ListingStyle *style;
    const Unit *unit;
    size_t function;
    MachineLines *lines;
    const Origin *origin;
    Map is_hot; // by the name of a loop's header
    bool is_in_code, is_in_debug_section, is_in_hot_loop;
} Reader;

static char *assembly_of(const Unit *unit, bool is_att) {
    LLVMTargetMachineRef machine = target_printer(unit->target, is_att);
    LLVMMemoryBufferRef buffer;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, unit->module, LLVMAssemblyFile, &message,
                                            &buffer))
        fatal("%s", message);
    char *text = (char *)format("%.*s", (int)LLVMGetBufferSize(buffer), LLVMGetBufferStart(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposeTargetMachine(machine);
    return text;
}

static const char *comment_mark(const Reader *reader) {
    return reader->unit->target->architecture->comment_mark;
}

static bool starts_block(const Reader *reader, const char *line) {
    return starts_with(line, ".LBB") || starts_with(line, format("%s %%bb.", comment_mark(reader)));
}

// A block's label and the lines of comment that follow it.
static const char *block_heading(const char *line, const char *rest) {
    Text heading = {0};
    text_append(&heading, line);
    while (rest && *rest == ' ') {
        size_t length = strcspn(rest, "\n");
        text_append_bytes(&heading, rest, length);
        rest += length + (rest[length] != '\0');
    }
    return text_string(&heading);
}

// "BB0_2", for the innermost loop that holds the block, or NULL.
static Name loop_of(const char *heading) {
    const char *header = strstr(heading, "in Loop: Header=");
    if (header) header += strlen("in Loop: Header=");
    else if (strstr(heading, "Inner Loop Header")) header = heading + strlen(".L");
    return header ? intern_bytes(header, strcspn(header, ": ")) : NULL;
}

// The hot loops are the innermost ones, but for a kernel's tail.
static void find_hot_loops(Reader *reader, char *text) {
    for (char *line = NULL; (line = take_line(&text));) {
        const char *heading = starts_block(reader, line) ? block_heading(line, text) : "";
        if (strstr(heading, "Inner Loop Header"))
            map_put(&reader->is_hot, loop_of(heading), heading);
        if (strstr(heading, " %tail") && loop_of(heading))
            map_put(&reader->is_hot, loop_of(heading), NULL);
    }
}

static void add(const Reader *reader, const char *text, MachineRole role, const Origin *origin) {
    PUSH(*reader->lines, ((MachineLine){text, role, reader->function, origin}));
}

static void set_heat(Reader *reader, bool is_hot) {
    if (is_hot != reader->is_in_hot_loop)
        add(reader, is_hot ? "── hot loop ──" : "── end of hot loop ──", MACHINE_REMARK, NULL);
    reader->is_in_hot_loop = is_hot;
}

static const char *tidied(const Reader *reader, const char *line) {
    const char *comment = strstr(line, comment_mark(reader));
    bool stays_whole = !comment || reader->style->is_raw || strchr(line, '"');
    size_t length = stays_whole ? strlen(line) : (size_t)(comment - line);
    while (length && strchr(" \t", line[length - 1])) length--;
    if (*line != '\t' || !length) return format("%.*s", (int)length, line);
    size_t word = strcspn(line + 1, "\t");
    if (word + 1 >= length) return format("    %.*s", (int)length - 1, line + 1);
    return format("    %-11.*s %.*s", (int)word, line + 1, (int)(length - word - 2),
                  line + word + 2);
}

static bool is_for_debugger(const char *line) {
    return starts_with(line, "\t.loc\t") || starts_with(line, "\t.file\t") ||
           starts_with(line, ".Ltmp") || starts_with(line, ".Lfunc_begin") ||
           starts_with(line, "\t.cfi_");
}

static void read_line(Reader *reader, const char *line, const char *rest) {
    if (starts_with(line, "\t.section\t")) reader->is_in_debug_section = strstr(line, ".debug_");
    if (starts_with(line, "\t.loc\t"))
        reader->origin = reader->unit->origins.items[strtoul(strchr(line, ' '), NULL, 10)];
    if (starts_block(reader, line)) {
        Name loop = loop_of(block_heading(line, rest));
        set_heat(reader, loop && map_get(&reader->is_hot, loop));
    }
    if (starts_with(line, ".Lfunc_end")) {
        set_heat(reader, false);
        reader->is_in_code = false;
    }
    bool is_start = rest && starts_with(rest, ".Lfunc_begin");
    reader->is_in_code |= is_start;
    if (reader->is_in_debug_section || is_for_debugger(line)) return;
    bool is_directive = starts_with(line, "\t.");
    if (!reader->style->is_whole_module && (!reader->is_in_code || is_directive)) return;
    const char *text = tidied(reader, line);
    if (*text)
        add(reader, text, is_start ? MACHINE_START : MACHINE_CODE,
            *line == '\t' && !is_directive ? reader->origin : NULL);
}

// Labels hold the function's number in its module, which is always 0 here.
static void renumber(MachineLines *lines, size_t first, size_t function) {
    static const char *const labels[] = {".LBB", ".LCPI", ".LJTI", ".Lfunc_end"};
    for (size_t i = first; function && i < lines->count; i++) {
        for (size_t k = 0; k < COUNT(labels); k++) {
            const char *text = lines->items[i].text, *found = NULL;
            while ((found = strstr(text, format("%s0", labels[k]))))
                text = format("%.*s%s%zu%s", (int)(found - text), text, labels[k], function,
                              found + strlen(labels[k]) + 1);
            lines->items[i].text = text;
        }
    }
}

MachineLines assembly_lines(FunctionList functions, const ListingStyle *style) {
    MachineLines lines = {0};
    Map names = {0};
    EACH (function, functions) {
        Unit *unit = listed_unit(function, style, &names);
        char *text = assembly_of(unit, style->is_att);
        Reader reader = {.style = style, .unit = unit, .function = function_index, .lines = &lines};
        size_t first = lines.count;
        find_hot_loops(&reader, (char *)format("%s", text));
        for (char *line = NULL; (line = take_line(&text));) read_line(&reader, line, text);
        renumber(&lines, first, function_index);
        unit_dispose(unit);
    }
    return lines;
}
