// The requests that need the session, as the worker answers them.
#pragma once

#include "core/object/value.h"
#include "repl/kernel/link.h"

// Sends PACKET_STARTED, what the request puts out, and PACKET_REPLY.
void cell_answer(Link *link, Packet packet);
// As `Notebook.display`.
void cell_display(Value *forms);
