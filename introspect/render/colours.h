// What gets a colour, on a terminal and on a page.
#pragma once

#include <stddef.h>

typedef enum {
    COLOUR_PLAIN,
    COLOUR_KEYWORD,
    COLOUR_TYPE,
    COLOUR_NUMBER,
    COLOUR_TEMPORARY, // `%1`
    COLOUR_GLOBAL,    // `@name`
    COLOUR_STRING,
    COLOUR_COMMENT,
} Colour;

typedef struct {
    Colour colour;
    size_t length;
} Coloured;

// The start of a listing's code. One rule serves Julia, LLVM IR and assembly.
Coloured listing_token(const char *code);
// The start of the user's source, which also has strings and comments.
Coloured source_token(const char *code);
// A page's class for it.
const char *colour_name(Colour colour);
