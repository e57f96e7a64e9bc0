#include "repl/session.h"

#include "core/interpret/compiler.h"
#include "core/library/io.h"
#include "core/lower/lower.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/syntax/parse.h"
#include "repl/entry.h"
#include "repl/help.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

bool use_colour;
void (*volatile on_idle_interrupt)(void);
static volatile sig_atomic_t is_running, was_interrupted;

static void handle_interrupt(int number) {
    if (is_running) {
        was_interrupted = true;
        request_interrupt();
    } else if (on_idle_interrupt) {
        on_idle_interrupt();
    } else {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void session_start(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = handle_interrupt, .sa_flags = SA_RESTART},
              NULL);
    signal(SIGPIPE, SIG_DFL);
    atexit(flush_output);
}

// A user's own `showerror` can fail too, and then the type's name must do.
static void describe_exception(Text *out, Value *exception) {
    Handler handler;
    if (!TRY(&handler)) {
        text_append(out, type_text(exception->type));
        return;
    }
    const String *text = expect_string(CALL_BASE("error_text", exception));
    handler_pop(&handler);
    text_append_bytes(out, text->bytes, (size_t)text->length);
}

static void end_line(Text *out) {
    if (out->bytes[out->length - 1] != '\n') text_append(out, "\n");
}

// NULL when there is none, or when it fails in the user's `show`.
static const char *write_note(const Error *error) {
    Handler handler;
    if (!error->write_note) return NULL;
    if (!TRY(&handler)) return NULL;
    const char *note = error->write_note(error->note_context);
    handler_pop(&handler);
    return note;
}

static const Failure *describe_failure(Error error) {
    Text message = {0}, report = {0};
    describe_exception(&message, error.exception);
    text_append(&report, use_colour ? "\033[1;31mERROR: \033[0m" : "ERROR: ");
    text_append_bytes(&report, text_string(&message), message.length);
    end_line(&report);
    const char *note = write_note(&error);
    if (note) text_append(&report, note);
    else span_underline(&report, error.span);
    size_t length = report.length;
    write_call_chain(&report, &error.chain);
    if (report.length == length && error.span.source)
        text_format(&report, "  at %s:%d:%d", span_file(error.span), span_line(error.span),
                    span_column(error.span));
    end_line(&report);
    return NEW(Failure, error.exception->type->family->name, message, report);
}

static bool succeeds(void (*work)(const void *context), const void *context) {
    Handler handler;
    if (!TRY(&handler)) return false;
    work(context);
    check_stack(); // a late Ctrl-C belongs to this work, not to the next
    handler_pop(&handler);
    return true;
}

const Failure *session_try(void (*work)(const void *context), const void *context) {
    was_interrupted = false;
    is_running = true;
    const Failure *failure = succeeds(work, context) ? NULL : describe_failure(current_error);
    is_running = false;
    flush_output();
    compiler_collect();
    return failure;
}

bool session_attempt(void (*work)(const void *context), const void *context) {
    const Failure *failure = session_try(work, context);
    if (failure) fwrite(failure->report.bytes, 1, failure->report.length, stderr);
    return !failure;
}

bool session_was_interrupted(void) { return was_interrupted; }

static void remember_answer(Value *value) {
    Binding *answer = module_binding(main_module, intern("ans"));
    if (!answer->is_constant && !answer->is_imported && !answer->declared_type)
        binding_assign(answer, value);
}

static bool answers_with_help(const Text *entry) {
    const char *topic = help_topic(text_string(entry));
    if (topic) show_help(topic);
    return topic;
}

static bool is_shown(const Ast *statement, const Value *value) {
    return !(statement->flags & AST_SILENCED) && value->type != nothing_value->type;
}

static void raise_any(SyntaxError error) {
    if (error.message) raise_at(error.span, "ParseError", "%s", error.message);
}

static void run_entry(const void *context) {
    static int entries;
    const Text *entry = context;
    if (answers_with_help(entry)) return;
    Source *source = source_new(format("REPL[%d]", entries + 1), text_string(entry), entry->length);
    SyntaxError error;
    Ast *lines = parse(source, &error);
    entries += lines->children.count || error.message;
    EACH (statement, lines->children) {
        Value *value = evaluate(statement, main_module, SCOPE_PROMPT);
        if (!(statement->flags & AST_ENDS_LINE)) continue;
        remember_answer(value);
        if (is_shown(statement, value)) CALL_BASE("echo", value);
    }
    raise_any(error);
}

bool session_enter(const Text *entry) { return session_attempt(run_entry, entry); }

Value *session_run_cell(const char *name, const Text *cell, bool keeps_answer) {
    Text code = without_transcript(cell);
    if (answers_with_help(&code)) return NULL;
    SyntaxError error;
    Ast *lines = parse(source_new(name, text_string(&code), code.length), &error);
    Value *value = NULL;
    EACH (statement, lines->children) value = evaluate(statement, main_module, SCOPE_PROMPT);
    raise_any(error);
    if (value && keeps_answer) remember_answer(value);
    return value && is_shown(LAST(lines->children), value) ? value : NULL;
}

static void finish_process(const void *status) {
    CALL_BASE("process_finish", box_int(*(const int *)status));
}

int session_finish(int status) {
    return session_attempt(finish_process, &status) ? status : EXIT_FAILURE;
}
