// The prelude as `embed` writes it and `load.c` reads it. Numbers are offsets into `prelude_bytes`,
// where 0 is an empty string, so that the program has few pointers to relocate when it starts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    ROLE_DECLARATION, // a type or a constant
    ROLE_METHOD,      // of the function or the type that has the name
    ROLE_CALLABLE,    // a method whose callee is an instance of the type
} Role;

typedef struct {
    uint32_t name, text, length;
} PreludeFile;

enum { MAXIMUM_AWAITED = 16 };

typedef struct {
    Role role;
    uint32_t file; // a position in `prelude_files`
    uint32_t code; // an encoded Ast
    uint32_t body; // of a method, which `code` leaves out, since most are never called
    // No call can reach the method until one of these types is declared. Each is a position in
    // `prelude_names`, counted from 1; 0 is none.
    uint16_t awaited[MAXIMUM_AWAITED];
} PreludeDefinition;

typedef struct {
    uint32_t name, documentation;
    uint32_t first, count; // positions in `prelude_definitions`
    bool is_exported;
} PreludeName;

extern const char prelude_bytes[];
extern const PreludeFile prelude_files[];
extern const PreludeDefinition prelude_definitions[];
extern const PreludeName prelude_names[];
extern const size_t prelude_file_count, prelude_name_count;
