// Lists LLVM IR. Debug locations carry the origins through LLVM's passes. They are read off the
// instructions in order and then stripped, and the printed lines are matched to them by counting.
#include "backends/llvm/listing.h"

#include "core/object/error.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>

typedef LIST(const Origin *) Origins;

Unit *listed_unit(const IrFunction *function, const ListingStyle *style, Map *names) {
    Unit *unit = unit_new(function, style->target, true);
    if (style->optimizes) unit_optimize(unit);
    const char *wanted = format("%s", LLVMGetValueName2(unit->function, &(size_t){0}));
    Name name = intern(wanted);
    for (int k = 2; map_get(names, name); k++) name = intern(format("%s_%d", wanted, k));
    map_put(names, name, name);
    LLVMSetValueName2(unit->function, name, strlen(name));
    return unit;
}

char *take_line(char **text) { return *text && **text ? strsep(text, "\n") : NULL; }

static void drop_metadata(LLVMValueRef instruction) {
    size_t count = 0;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMSetMetadata(instruction, LLVMValueMetadataEntriesGetKind(entries, i), NULL);
    LLVMDisposeValueMetadataEntries(entries);
}

static void take_origins(const Unit *unit, bool is_raw, Origins *origins) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(unit->function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next;
             next = LLVMGetNextInstruction(next)) {
            PUSH(*origins, unit->origins.items[LLVMGetDebugLocLine(next)]);
            if (!is_raw) drop_metadata(next);
        }
    }
    LLVMStripModuleDebugInfo(unit->module);
}

// Each unit has a context of its own, so it crosses over as bitcode.
void merge_units(const Unit *whole, Unit *part) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(part->module);
    LLVMModuleRef module;
    if (LLVMParseBitcodeInContext2(whole->context, bitcode, &module) ||
        LLVMLinkModules2(whole->module, module))
        fatal("LLVM could not join the modules of a listing");
    LLVMDisposeMemoryBuffer(bitcode);
    unit_dispose(part);
}

static bool is_clutter(const char *line, const ListingStyle *style) {
    if (style->is_whole_module) return false;
    if (style->target->adapt && starts_with(line, "target triple")) return false;
    if (*line == '!') return !style->is_raw;
    return *line == ';' || starts_with(line, "source_filename") || starts_with(line, "target ") ||
           starts_with(line, "attributes ");
}

// Takes off a reference to a group of attributes, and a label's list of predecessors.
static const char *tidied(char *line) {
    char *remark = *line != ' ' ? strstr(line, "  ; ") : NULL, *group = strrchr(line, '#');
    if (remark) {
        while (remark[-1] == ' ') remark--;
        *remark = '\0';
    } else if (group && group > line && group[-1] == ' ' && !strchr(group, '"')) {
        return format("%.*s%s", (int)(group - 1 - line), line,
                      group + 1 + strspn(group + 1, "0123456789"));
    }
    return line;
}

static MachineLines split_module(char *text, Origins origins, const ListingStyle *style) {
    MachineLines lines = {0};
    size_t defined = 0, instructions = 0;
    bool is_inside = false;
    for (char *line = NULL; (line = take_line(&text));) {
        if (!*line || is_clutter(line, style)) continue;
        bool is_start = starts_with(line, "define ");
        bool is_instruction =
            is_inside && starts_with(line, "  ") && line[2] != ' ' && line[2] != ']';
        if (!is_inside && !is_start && lines.count && strcmp(LAST(lines).text, "}") == 0)
            PUSH(lines, ((MachineLine){.text = ""}));
        defined += is_start;
        is_inside = is_start || (is_inside && *line != '}');
        PUSH(lines,
             ((MachineLine){style->is_whole_module ? line : tidied(line),
                            is_start ? MACHINE_START : MACHINE_CODE, defined ? defined - 1 : 0,
                            is_instruction ? origins.items[instructions++] : NULL}));
    }
    return lines;
}

MachineLines llvm_lines(FunctionList functions, const ListingStyle *style) {
    Unit *whole = NULL;
    Origins origins = {0};
    Map names = {0};
    EACH (function, functions) {
        Unit *unit = listed_unit(function, style, &names);
        take_origins(unit, style->is_raw, &origins);
        if (whole) merge_units(whole, unit);
        else whole = unit;
    }
    if (!whole) return (MachineLines){0};
    char *message = LLVMPrintModuleToString(whole->module), *text = (char *)format("%s", message);
    LLVMDisposeMessage(message);
    unit_dispose(whole);
    return split_module(text, origins, style);
}
