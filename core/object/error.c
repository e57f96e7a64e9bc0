#include "core/object/error.h"

#include "core/object/call.h"
#include "core/object/lacking.h"
#include "core/object/pending.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

// Room below the limit for work that must not fail half-way, and for making the exception.
enum { STACK_RESERVE = 8 << 20 };

Error current_error;
const Error *handled_error;
volatile uintptr_t stack_limit;

static Handler *innermost_handler;
static uintptr_t stack_floor;
static volatile sig_atomic_t is_interrupted, shelter_depth, is_raising;

static void update_limit(void) {
    uintptr_t reserve = shelter_depth ? STACK_RESERVE / 2 : STACK_RESERVE;
    stack_limit = stack_floor + (is_raising ? STACK_RESERVE / 8 : reserve);
    if (is_interrupted && !shelter_depth) stack_limit = UINTPTR_MAX;
}

void set_stack_floor(uintptr_t address) {
    stack_floor = address;
    update_limit();
}

void request_interrupt(void) {
    is_interrupted = true;
    update_limit();
}

bool interrupt_is_requested(void) { return is_interrupted; }

bool is_uninterrupted(void) { return shelter_depth; }

bool interrupt_is_due(void) { return is_interrupted && !shelter_depth; }

// Large arrays start alike in their pages, so a shift by a few elements writes just past where it
// reads. On a Zen 4 that slows `rep movsb` twentyfold, and glibc avoids it only for short moves.
static size_t longest_move(const void *to, const void *from) {
    enum { PAGE = 4096, JUST_PAST = 32, SHORT_MOVE = 2000 };
    size_t distance = ((uintptr_t)to - (uintptr_t)from) % PAGE;
    return distance && distance < JUST_PAST ? SHORT_MOVE : BYTES_BETWEEN_POLLS;
}

void move_elements(void *to, const void *from, size_t count, size_t size) {
    char *target = to;
    const char *source = from;
    size_t bytes = count * size, longest = longest_move(to, from);
    // Where the blocks overlap, no piece may overwrite one that has yet to move.
    bool is_backward = (uintptr_t)to - (uintptr_t)from < bytes;
    while (bytes > longest + size) {
        size_t piece = (longest / size + 1) * size;
        bytes -= piece;
        size_t offset = is_backward ? bytes : 0, step = is_backward ? 0 : piece;
        memmove(target + offset, source + offset, piece);
        target += step;
        source += step;
        check_stack();
    }
    if (bytes) memmove(target, source, bytes);
}

void run_interruptibly(void (*work)(void *context), void *context) {
    int outer = shelter_depth;
    shelter_depth = 0;
    update_limit();
    work(context);
    shelter_depth = outer;
    update_limit();
}

void run_uninterrupted(void (*work)(void *context), void *context) {
    uint64_t counted = program_bytes;
    shelter_depth++;
    update_limit();
    work(context);
    shelter_depth--;
    program_bytes = counted;
    update_limit();
}

Handler *handler_push(Handler *handler) {
    handler->previous = innermost_handler;
    handler->frame = current_frame;
    handler->call_link = current_call_link;
    handler->handled_error = handled_error;
    handler->shelter_depth = shelter_depth;
    handler->may_wait = pending.may_wait;
    return innermost_handler = handler;
}

void handler_pop(Handler *handler) { innermost_handler = handler->previous; }

void fatal(const char *pattern, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&text, pattern, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "dotlens: internal error: %s\n", text_string(&text));
    abort();
}

void raise_again(void) {
    Handler *handler = innermost_handler;
    if (!handler)
        fatal("%s was raised outside any handler", type_text(current_error.exception->type));
    innermost_handler = handler->previous;
    current_frame = handler->frame;
    current_call_link = handler->call_link;
    handled_error = handler->handled_error;
    shelter_depth = handler->shelter_depth;
    pending.may_wait = handler->may_wait;
    promote_since(0); // the exception may hold one, and no fence on the way is closed
    is_raising = false;
    update_limit();
    _longjmp(handler->jump, 1);
}

Error error_here(Value *exception) {
    CallChain chain = current_call_chain();
    return (Error){.exception = exception, .span = innermost_place(&chain), .chain = chain};
}

void raise_value(Value *exception) {
    if (is_skipping()) exception = blame_placeholder(exception);
    current_error = error_here(exception);
    raise_again();
}

Value *exception_new(const char *name, Value *const *fields, size_t count) {
    ValueList arguments = {0};
    PUSH(arguments, base_value(name));
    for (size_t i = 0; i < count; i++) PUSH(arguments, fields[i]);
    return call(arguments.items, arguments.count);
}

// The handler restores the depth of shelter.
void raise_new(const char *name, Value *const *fields, size_t count) {
    if ((uintptr_t)__builtin_frame_address(0) < stack_floor + STACK_RESERVE / 4)
        fatal("the stack ran out while raising %s", name);
    shelter_depth++;
    is_raising = true;
    update_limit();
    raise_value(exception_new(name, fields, count));
}

void raise_message(const char *name, const char *pattern, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&text, pattern, arguments);
    va_end(arguments);
    raise_new(name, (Value *[]){string_from(text_string(&text))}, 1);
}

void raise_at(Span span, const char *name, const char *pattern, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&text, pattern, arguments);
    va_end(arguments);
    Value *message = string_from(text_string(&text));
    current_error = (Error){.exception = exception_new(name, &message, 1), .span = span};
    raise_again();
}

void raise_type_error(const char *context, Type *expected, Value *got) {
    Value *fields[] = {symbol_new(intern(context)), string_from(""), &expected->header, got};
    raise_new("TypeError", fields, COUNT(fields));
}

void raise_unset_variable(Name name) {
    Value *fields[] = {symbol_new(name ? name : intern("#")), symbol_new(intern("local"))};
    raise_new("UndefVarError", fields, COUNT(fields));
}

void raise_unset_static(Name name) {
    Value *fields[] = {symbol_new(name), symbol_new(intern("static_parameter"))};
    raise_new("UndefVarError", fields, COUNT(fields));
}

void raise_not_boolean(Value *condition) { raise_type_error("if", types.boolean, condition); }

void raise_method_error(Value **arguments, size_t count) {
    raise_new("MethodError", (Value *[]){arguments[0], tuple_new(arguments + 1, count - 1)}, 2);
}

void raise_stack_or_interrupt(void) {
    bool is_interrupt = is_interrupted && !shelter_depth;
    if (is_interrupt) is_interrupted = false;
    raise_new(is_interrupt ? "InterruptException" : "StackOverflowError", NULL, 0);
}

Value *run_then(Value *thunk, void (*restore)(void *context), void *context) {
    Handler handler;
    if (!TRY(&handler)) {
        restore(context);
        raise_again();
    }
    Value *result = CALL(thunk);
    handler_pop(&handler);
    restore(context);
    return result;
}
