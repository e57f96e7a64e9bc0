// C has no shortest conversion, and trying `%.Ng` until it reads back is wrong for some powers of
// two. C++ has one.
#include "core/library/shortest.h"

#include <charconv>

void shortest_scientific(char text[SHORTEST_SIZE], double number, bool single) {
    char *limit = text + SHORTEST_SIZE - 1;
    auto style = std::chars_format::scientific;
    auto result = single ? std::to_chars(text, limit, static_cast<float>(number), style)
                         : std::to_chars(text, limit, number, style);
    *result.ptr = '\0';
}
