// Exceptions. One longjmp raises, through interpreted and compiled frames alike.
//
//     Handler handler;
//     if (TRY(&handler)) { work(); handler_pop(&handler); }
//     else report(current_error.exception);
#pragma once

#include "core/object/call_chain.h"

#include <setjmp.h>
#include <stdnoreturn.h>

typedef struct Handler {
    jmp_buf jump;
    struct Handler *previous;
    struct Frame *frame;
    const CallLink *call_link;
    const struct Error *handled_error;
    int shelter_depth;
    bool may_wait;
} Handler;

// The exception that was raised last, with what is known beyond its fields.
typedef struct Error {
    Value *exception;
    Span span; // the user's innermost expression that was running
    CallChain chain;
    // Lines that say more than a pointer to `span`, or NULL. They are written on demand, since
    // that may call the user's `show`.
    const char *(*write_note)(const void *context);
    const void *note_context;
} Error;

extern Error current_error;
// What the innermost running `catch` has caught, or NULL.
extern const Error *handled_error;

Handler *handler_push(Handler *handler);
void handler_pop(Handler *handler);
#define TRY(handler) (_setjmp(handler_push(handler)->jump) == 0)

// Calls the thunk, and then `restore`, also when it raises.
Value *run_then(Value *thunk, void (*restore)(void *context), void *context);

// Ends the process on a fault of ours. A mistake of the user's never comes here.
noreturn void fatal(const char *pattern, ...) PRINTF_LIKE(1);

Value *exception_new(const char *name, Value *const *fields, size_t count);
// An error that arises in the running code.
Error error_here(Value *exception);
noreturn void raise_value(Value *exception);
// Raises `current_error` again, as it stands.
noreturn void raise_again(void);
// Raises `name(fields...)`, where the prelude defines the type.
noreturn void raise_new(const char *name, Value *const *fields, size_t count);
// Raises an exception whose one field is a message, such as "ArgumentError" or "ErrorException".
noreturn void raise_message(const char *name, const char *pattern, ...) PRINTF_LIKE(2);
// The same, pointing at `span`.
noreturn void raise_at(Span span, const char *name, const char *pattern, ...) PRINTF_LIKE(3);
noreturn void raise_type_error(const char *context, Type *expected, Value *got);
noreturn void raise_unset_variable(Name name);
noreturn void raise_unset_static(Name name);
noreturn void raise_not_boolean(Value *condition);
noreturn void raise_method_error(Value **arguments, size_t count);

// Code stops when its stack pointer is below this. An interrupt sets it to the highest address.
extern volatile uintptr_t stack_limit;
noreturn void raise_stack_or_interrupt(void);
static inline void check_stack(void) {
    if ((uintptr_t)__builtin_frame_address(0) < stack_limit) raise_stack_or_interrupt();
}
// Work on a huge block checks the stack after each piece of this size, so Ctrl-C need not wait.
enum { BYTES_BETWEEN_POLLS = 4 << 20 };
// A memmove that does so, between whole elements.
void move_elements(void *to, const void *from, size_t count, size_t size);
// Safe in a signal handler.
void request_interrupt(void);
bool interrupt_is_requested(void);
// Whether the next check of the stack will raise it.
bool interrupt_is_due(void);
void set_stack_floor(uintptr_t address);
// Runs work of our own that must not stop half-way: an interrupt waits, the stack has room to
// spare, and `program_bytes` does not count it.
void run_uninterrupted(void (*work)(void *context), void *context);
bool is_uninterrupted(void);
// Runs the program's own code in the middle of such work, which must be ready for it to raise.
void run_interruptibly(void (*work)(void *context), void *context);
