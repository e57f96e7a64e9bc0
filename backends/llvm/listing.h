// Flat IR as the text of LLVM IR or assembly, with the origin of each line.
#pragma once

#include "backends/llvm/unit.h"

typedef enum {
    MACHINE_CODE,
    MACHINE_START,  // the first line of a function
    MACHINE_REMARK, // the text of a comment
} MachineRole;

typedef struct {
    const char *text;
    MachineRole role;
    size_t function;      // the place in the list of the one that it belongs to or follows
    const Origin *origin; // or NULL
} MachineLine;

typedef LIST(MachineLine) MachineLines;
typedef LIST(const IrFunction *) FunctionList;

typedef struct {
    const Target *target;
    bool optimizes;
    bool is_raw;          // keep metadata, and the assembler's comments
    bool is_whole_module; // keep the target, attributes, directives and constants
    bool is_att;
} ListingStyle;

// One valid module that defines all the functions, under names that are made distinct.
MachineLines llvm_lines(FunctionList functions, const ListingStyle *style);
MachineLines assembly_lines(FunctionList functions, const ListingStyle *style);

// What the two share. `names` holds those of the listing's earlier functions.
Unit *listed_unit(const IrFunction *function, const ListingStyle *style, Map *names);
// Moves the part's code into the whole, and disposes of the part.
void merge_units(const Unit *whole, Unit *part);
// Cuts the next line off the text. NULL at the end.
char *take_line(char **text);
static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}
