// An analyst is a process that has examined a program. It forks for each question, so no answer
// can spoil it or hold up another. Each of these processes ends when the server closes its socket.
#pragma once

#include "introspect/editor/editor.h"

typedef struct {
    int socket; // -1 once it is closed
    Text received;
} Channel;

// It takes questions at once, and answers them when it is ready. NULL if it cannot be started.
Channel *analyst_start(const EditorSettings *settings, Name entry, const json_t *documents);
// Where the answer will arrive, whole once the other end closes. NULL if it cannot be asked.
Channel *analyst_ask(const Channel *analyst, const json_t *question);
// An object with a "result", or else with the cause of its "failure". The channel may be NULL.
json_t *answer_in(const Channel *channel);
// The channel may be NULL.
void channel_close(Channel *channel);
