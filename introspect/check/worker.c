// Examines one file, in a process of its own.
#include "introspect/check/worker.h"
#include "core/infer/infer.h"

#include "core/interpret/interpreter.h"
#include "core/lower/lower.h"
#include "core/object/builtin.h"
#include "core/object/options.h"

#include <float.h>

enum { FEW_ELEMENTS = 1000, PASSES_OF_A_LOOP = 100 };

static const char *function_around(const Operation *call) {
    while (call->caller &&
           !(call->caller->instance && is_users_method(call->caller->instance->method)))
        call = call->caller;
    if (!call->caller) return "the top level";
    Name name = call->caller->instance->method->lambda->name;
    return name[0] == '#' ? function_around(call->caller) : name;
}

static const char *callers_text(const Operation *operation, Span place) {
    enum { MOST_NAMED = 4 };
    Text text = {0};
    size_t count = 0;
    int line = span_line(place);
    for (const Operation *call = operation->caller; call && count < MOST_NAMED;
         call = call->caller) {
        if (!is_users_span(call->span) || !call->lowered || span_line(call->span) == line ||
            (call->caller && call->caller->instance &&
             call->caller->instance->method->lambda->is_forwarder))
            continue;
        line = span_line(call->span);
        bool is_in_loop = call->record && call->record->loop;
        bool is_near = span_written(call->span).source == place.source;
        text_format(&text, "%s%s %s (%s%d)", count++ ? ", " : "called ",
                    is_in_loop ? "in a loop of" : "from", function_around(call),
                    is_near ? "line " : format("%s:", span_file(call->span)), line);
    }
    return text.length ? text.bytes : NULL;
}

static double times_run(const Operation *operation) {
    double times = 1;
    for (; operation; operation = operation->caller) {
        if (operation->runs) return (double)operation->runs;
        if (operation->record && operation->record->loop) times *= PASSES_OF_A_LOOP;
    }
    return times;
}

static bool is_paid_once_for_little(const Inspection *inspection, const Finding *finding) {
    const Operation *root = finding->operation;
    while (root && root->caller) root = root->caller;
    // Nothing says how often a method that nothing calls will run.
    bool is_known = root && (inspection->has_run || !root->instance);
    return finding->is_cost && is_known && !finding->is_repeated &&
           !operation_is_repeated(finding->operation) && finding->elements >= 0 &&
           finding->elements < FEW_ELEMENTS;
}

// Drawing an array takes far longer than making it.
static bool is_only_drawn(const Finding *finding) {
    if (!is_listed(finding->kind, "fusion-break slice-copy temporary unstable") ||
        !finding->is_cost)
        return false;
    for (const Spot *spot =
             spot_at(finding->operation ? span_written(finding->operation->span) : finding->span);
         spot && !spot_is(spot, AST_FUNCTION) && !spot_is(spot, AST_BLOCK); spot = spot->outer)
        if (spot_calls(spot, "plot plot! scatter scatter! lines lines! heatmap heatmap! contour "
                             "contour! contourf contourf! surface surface! bar bar! histogram "
                             "histogram! quiver quiver! errorbar imshow loglog semilogx semilogy"))
            return true;
    return false;
}

static bool lies_in_open_function(const Worker *worker, const Operation *operation) {
    for (; operation; operation = operation->caller)
        if (operation->instance && is_users_method(operation->instance->method) &&
            map_get(&worker->open_functions, function_called(operation)->type))
            return true;
    return false;
}

static void add_result(Worker *worker, const Inspection *inspection, Finding finding) {
    const char *expansion = finding_expansion(&finding);
    finding.span = span_written(finding.span);
    if (!loaded_file(worker, finding.span.source)) return;
    EACH (place, finding.related)
        finding.related.items[place_index].span = span_written(place.span);
    const Operation *operation = finding.operation;
    if ((inspection && is_paid_once_for_little(inspection, &finding)) || is_only_drawn(&finding))
        finding.severity = NOTE;
    if ((!inspection || inspection == worker->script) && lies_in_open_function(worker, operation))
        finding.is_safe = false;
    // Such a macro may rewrite its loop, as those that vectorise one do.
    EACH (macro, worker->unknown_macros) {
        if (!span_contains(macro, finding.span)) continue;
        finding.is_safe = false;
        if (strcmp(finding.kind, "memory-order") == 0) finding.severity = NOTE;
    }
    finding.operation = NULL;
    EACH (edit, finding.edits)
        if (!loaded_file(worker, edit.span.source)) finding.edits.count = 0;
    double cost = finding.is_cost
                      ? times_run(operation) *
                            (double)(finding.elements < 0 ? FEW_ELEMENTS : finding.elements)
                      : DBL_MAX;
    PUSH(worker->results.findings,
         NEW(Result, finding, expansion, operation ? callers_text(operation, finding.span) : NULL,
             inspection || finding.is_safe, inspection && inspection->has_run, cost));
}

typedef struct {
    Worker *worker;
    const Inspection *inspection;
    Ast *statement;
} Search;

static void search(void *context) {
    const Search *search = context;
    lift_limits();
    FindingList findings =
        search->statement
            ? findings_of_syntax(search->statement, &search->worker->seen)
            : findings_of(&(Request){.inspection = search->inspection, .is_for_check = true});
    EACH (finding, findings) add_result(search->worker, search->inspection, *finding);
}

void add_findings(Worker *worker, Inspection *inspection) {
    PUSH(worker->inspections, inspection);
    set_library_loops_aside(inspection);
    add_seen_calls(&worker->seen, inspection);
    const char *failure = attempt_limited(search, &(Search){worker, inspection, NULL});
    if (!failure) return;
    // What the finders did not get through is not checked after all.
    EACH (operation, inspection->operations)
        if (is_users_span(operation->span)) note_obstacle(worker, operation->span, failure);
}

void add_findings_of_script(Worker *worker) {
    worker->script->calls = worker->defines_module ? CALLS_ARE_GUESSED : CALLS_ARE_ALL;
    add_findings(worker, worker->script);
}

void add_findings_of_syntax(Worker *worker, Ast *statement) {
    const char *failure = attempt_limited(search, &(Search){worker, NULL, statement});
    if (failure) leave_unchecked(worker, statement->span, failure);
}

BUILTIN(refuse_to_act) {
    raise_message("ErrorException",
                  "it would change a file or the process, and `check` runs nothing");
}

BUILTIN(end_run) { raise_new("InterruptException", NULL, 0); }

static void refuse_outside_effects(void) {
    EACH (binding, base_module->bindings) {
        Builtin *builtin =
            binding->value && is_builtin(binding->value) ? (Builtin *)binding->value : NULL;
        if (builtin && builtin->spec.purity == BUILTIN_ACTS_OUTSIDE)
            builtin->spec.function = refuse_to_act;
    }
}

static void infer_program(Worker *worker, Source *source) {
    options.compile = COMPILE_NO;
    // With the heap near its limit, the collector can stretch one inference to minutes.
    interrupts_end_inference = true;
    base_value("OutOfMemoryError"); // while there is room to load it
    refuse_outside_effects();
    load_file(worker, source);
    follow_uncalled_methods(worker);
    add_findings_of_script(worker);
    EACH (file, worker->files)
        EACH (statement, file->statements->children) add_findings_of_syntax(worker, statement);
}

static void run_source(void *source) {
    evaluate_source(source, main_module);
    if (module_binding(main_module, intern("#main"))->value) CALL(base_value("run_main"));
}

static void run_program(Worker *worker, Source *source) {
    options.skipped = worker->options->skipped;
    ((Builtin *)base_value("process_exit"))->spec.function = end_run;
    interrupt_after(CLOCK_MONOTONIC, worker->options->seconds);
    Error error = inspect_work(worker->script, run_source, source);
    interrupt_after(CLOCK_MONOTONIC, 0);
    if (error.exception && !is_interrupt(error.exception))
        leave_unchecked(worker, error.span.source ? error.span : (Span){source, 0, 0},
                        format("the run ended here: %s", exception_text(error.exception)));
    worker->script->calls = CALLS_ARE_SAMPLES;
    cover(worker, worker->script, 0, 0);
    add_findings(worker, worker->script);
}

Worker *worker_new(const CheckOptions *chosen, const char *path, Foresight *foresight) {
    return NEW(Worker, .options = chosen, .foresight = foresight,
               .script = NEW(Inspection, .module = main_module, .source = path));
}

Worker *examine_file(const CheckOptions *chosen, const char *path, bool runs) {
    unsaved_text = fixed_text;
    if (!runs) options.threads = 1;
    binding_define(module_binding(base_module, intern("PROGRAM_FILE")), string_from(path));
    Source *source = read_source(path);
    Worker *worker = worker_new(chosen, path, foresight_new());
    foresight_forget_length(worker->foresight, base_value("ARGS"));
    loaded_file(worker, source);
    (runs ? run_program : infer_program)(worker, source);
    report_coverage(worker);
    return worker;
}
