// What becomes of each request in the server. The shell's are answered in order, one at a time.
#pragma once

#include "repl/kernel/message.h"
#include "repl/kernel/worker.h"

void requests_start(Worker *started);
// Until this, the shell's requests only wait.
void requests_open_shell(void);
bool requests_await_shell(void);
// A message from a client. One for the shell waits for its turn.
void requests_take(const Message *message);
// A packet from the worker.
void requests_relay(Packet packet);
// Starts what is waiting, as far as the worker is free.
void requests_advance(void);

// Stops the running cell, starts no other, and lets the worker end.
void requests_shut_down(void);
// Whether that has been asked for, and the cell still runs.
bool requests_are_overdue(void);
// Answers what is left when the worker has ended, with the status that `waitpid` gave.
void requests_end(int status);
