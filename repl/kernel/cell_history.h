// The cells that this kernel has numbered.
#pragma once

#include "introspect/render/json_build.h"

void cell_history_add(json_t *code);
// The number of the latest.
int cell_history_count(void);
// The content of the reply to a `history_request`.
json_t *cell_history_reply(const json_t *request);
