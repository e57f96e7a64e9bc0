// @code_loop: the nest as it stands before it is vectorised, with the schedule as annotations.
#include "core/broadcast/run/launch.h"
#include "core/infer/tier.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "introspect/commands/command.h"

typedef struct {
    const Pass *pass; // NULL for the nest before any
    IrLines lines;
    const char *tiles; // "64×64", or ""
} Snapshot;

typedef struct {
    LIST(Snapshot) snapshots; // after each pass
    IrLines scalar;
    Map left_loop; // from an instruction to the counter of the loop that it was moved out of
    Map counters;  // from an instruction to the counter of its loop, until it is moved
} History;

static IrLines nest_lines(Nest *nest) { return ir_lines(nest_function(nest), (IrStyle){0}); }

static Snapshot snapshot_of(const Pass *pass, Nest *nest) {
    Text tiles = {0};
    EACH (loop, nest->loops)
        if (loop.tile) text_format(&tiles, "%s%d", tiles.length ? "×" : "", (int)loop.tile);
    return (Snapshot){pass, nest_lines(nest), text_string(&tiles)};
}

static void note_moves(History *history, const Block *block, const Instruction *counter) {
    EACH (instruction, block->instructions) {
        const Instruction *before = map_get(&history->counters, instruction);
        if (before && before != counter) map_put(&history->left_loop, instruction, before);
        map_put(&history->counters, instruction, counter);
        if (instruction->op == IR_FOR)
            note_moves(history, instruction->blocks[0],
                       instruction->blocks[0]->parameters.items[0]);
    }
}

// The `number` pass adds only the kernel's bookkeeping, which comes after all that is shown.
static void after_pass(void *context, const Pass *pass, Nest *nest, bool changed) {
    History *history = context;
    if (strcmp(pass->name, "number") == 0) history->scalar = LAST(history->snapshots).lines;
    if (!history->scalar.count) note_moves(history, nest_function(nest)->body, NULL);
    bool is_as_before = !changed && history->scalar.count;
    PUSH(history->snapshots, is_as_before ? LAST(history->snapshots) : snapshot_of(pass, nest));
    LAST(history->snapshots).pass = pass;
}

static const char *annotations(const Stage *stage, const Nest *nest, const Instruction *label) {
    const Schedule *schedule = nest->plan->schedule;
    bool is_parallel =
        stage_threads(stage, nest) > 1 || (schedule && schedule->threading == THREADS_ALL);
    size_t shared =
        stage_shape(stage) ? launch_shared_loop(nest, *stage_shape(stage)) : nest->loops.count - 1;
    Text text = {0};
    EACH (loop, nest->loops) {
        if (loop.label != label) continue;
        if (!loop_index && nest->lanes > 1) text_format(&text, " vectorize(%u)", nest->lanes);
        if (!loop_index && nest->unroll > 1) text_format(&text, " unroll(%u)", nest->unroll);
        if (loop.tile) text_format(&text, " tile(%d)", (int)loop.tile);
        if (loop_index == shared && is_parallel) text_append(&text, " parallel");
    }
    return text_string(&text);
}

static void add_remarks(Listing *listing, const Stage *stage, const Nest *nest) {
    for (size_t i = 0; i <= nest->plan->count; i++) {
        bool is_destination = i == nest->plan->count;
        const OperandPlan *operand = &nest->plan->operands[i];
        bool is_bits = operand->kind == TERM_BITS && operand->source == i;
        if (is_bits && nest->takes_words)
            listing_add(listing, LINE_HEADING, stage->spans[i],
                        "The loop %s the bits of %s where they lie, %u at a time.",
                        is_destination ? "writes" : "reads", nest->names[i],
                        nest->lanes * nest->unroll);
        else if (is_bits)
            listing_add(listing, LINE_HEADING, stage->spans[i],
                        "The loop sees a byte for each bit of %s, which the driver %s.",
                        nest->names[i], is_destination ? "packs" : "unpacks");
        if (stage->job && stage->job->operands[i].overlaps)
            listing_add(listing, LINE_HEADING, stage->spans[i],
                        "%s overlaps the destination, so it is copied first.", nest->names[i]);
    }
    if (nest->plan->has_accumulators && stage->job && job_destination(stage->job)->data->length > 1)
        listing_add(listing, LINE_HEADING, stage->span,
                    "The driver folds the totals into the result at the end of each reduced line.");
    Span reason = stage_span(stage, nest->obstacle_origin);
    if (nest->obstacle && nest->loops.count)
        listing_add(listing, LINE_HEADING, reason, "Not vectorised: %s %s.",
                    reason.source ? brief(reason) : "the loop", nest->obstacle);
}

static const char *first_index(const Operand *operand) {
    Text text = {0};
    int64_t offset = operand->offset;
    for (size_t d = 0; d < array_rank(operand->data); offset /= operand->data->size[d++])
        text_format(&text, "%s%lld", d ? ", " : "",
                    (long long)(offset % operand->data->size[d]) + 1);
    return text_string(&text);
}

// What the name of a fused loop's operand does not tell, or NULL.
static const char *fused_operand_remark(const Stage *stage, size_t position) {
    const Operand *operand = &stage->job->operands[position];
    if (operand->patches) return "takes blocks of its elements from other places";
    if (operand->term->kind == TERM_STRIDED && operand->offset)
        return format("starts at [%s] of its array", first_index(operand));
    if (stage->spans[position].source || !operand->value || !scalar_kind(operand->value->type))
        return NULL;
    return format("is %s", expect_string(CALL_BASE("brief_text", operand->value))->bytes);
}

static void add_fused_operands(Listing *listing, const Stage *stage, const Nest *nest) {
    Text text = {0};
    Map told = {0};
    for (size_t i = 0; i <= nest->plan->count; i++) {
        const char *remark = fused_operand_remark(stage, i);
        if (!remark || map_get(&told, nest->names[i])) continue;
        map_put(&told, nest->names[i], remark);
        text_format(&text, "%s%s %s", text.length ? "; " : "", nest->names[i], remark);
    }
    if (text.length)
        listing_add(listing, LINE_HEADING, stage->span, "%s %s.",
                    stage->runs > 1 ? "In the first run," : "Here", text_string(&text));
}

static void add_concrete_remark(Listing *listing, const Stage *stage, const Nest *nest) {
    long long width = (long long)nest->lanes * nest->unroll;
    if (!stage->job)
        listing_add(listing, LINE_HEADING, stage->span,
                    "The sizes are not known, so nothing is folded in.");
    if (!stage->job || width == 1) return;
    long long count = loop_extent(nest->loops.items, stage->job->shape);
    listing_add(listing, LINE_HEADING, stage->span,
                "The inner loop takes %lld × %lld elements, and %s.", count / width, width,
                count % width ? format("a tail of %lld", count % width) : "no tail");
}

static void add_annotated(Listing *listing, const Stage *stage, const Nest *nest,
                          const History *history) {
    EACH (line, history->scalar) {
        listing_add_ir(listing, stage, (IrLines){&line, 1, 1});
        Line *added = &LAST(listing->lines);
        const Instruction *counter =
            line.instruction ? map_get(&history->left_loop, line.instruction) : NULL;
        if (line.instruction && line.instruction->op == IR_FOR)
            added->text = format("%s%s", line.text, annotations(stage, nest, line.instruction));
        if (counter && added->comment && line.instruction->op != IR_LOAD)
            added->comment = format("%s, moved out of the %s loop", added->comment, counter->name);
    }
}

static bool read_alike(Snapshot left, Snapshot right) {
    if (left.lines.count != right.lines.count || strcmp(left.tiles, right.tiles) != 0) return false;
    EACH (line, left.lines)
        if (strcmp(line.text, right.lines.items[line_index].text) != 0) return false;
    return true;
}

static void add_snapshot(Listing *listing, const Stage *stage, Snapshot snapshot) {
    if (*snapshot.tiles)
        listing_add(listing, LINE_CODE, (Span){0}, "# for each tile of %s:", snapshot.tiles);
    listing_add_ir(listing, stage, snapshot.lines);
}

static void add_passes(Listing *listing, const Stage *stage, const History *history) {
    Snapshot shown = snapshot_of(
        NULL, nest_new(stage->expression.tree, stage->plan, stage_names(stage, NAMES_AS_WRITTEN)));
    listing_add(listing, LINE_HEADING, (Span){0}, "Before any pass:");
    add_snapshot(listing, stage, shown);
    Text idle = {0};
    EACH (snapshot, history->snapshots) {
        if (read_alike(shown, snapshot)) {
            text_format(&idle, "%s%s", idle.length ? ", " : "", snapshot.pass->name);
            continue;
        }
        listing_break(listing);
        listing_add(listing, LINE_HEADING, (Span){0}, "After %s (%s):", snapshot.pass->name,
                    snapshot.pass->description);
        add_snapshot(listing, stage, shown = snapshot);
    }
    listing_break(listing);
    listing_add(listing, LINE_HEADING, (Span){0}, "No change from: %s.", text_string(&idle));
}

IrFunction *stage_code(const Stage *stage, unsigned vector_bits) {
    if (stage->kind == STAGE_LOOP) {
        const Nest *nest = stage_nest(stage, NAMES_AS_IDENTIFIERS,
                                      (PassOptions){.vector_bits = vector_bits}, NULL);
        return nest ? nest->function : NULL;
    }
    const IrFunction *typed = stage->instance ? infer_instance(stage->instance)->code : NULL;
    return typed ? lower_to_flat(typed, vector_bits) : NULL;
}

static void add_loop_stage(Listing *listing, const Request *request, const Stage *stage) {
    History history = {0};
    bool is_concrete = chosen_flag(&request->choices, OPTION_CONCRETE, false);
    PassOptions pass_options = {request_vector_bits(request), is_concrete ? stage->job : NULL};
    const Nest *nest =
        stage_nest(stage, NAMES_AS_WRITTEN, pass_options, &(Observer){after_pass, &history});
    if (!nest) {
        listing_add_excuse(listing, stage);
        return;
    }
    if (stage->inspection->is_fused) add_fused_operands(listing, stage, nest);
    add_remarks(listing, stage, nest);
    if (is_concrete) add_concrete_remark(listing, stage, nest);
    if (chosen_flag(&request->choices, OPTION_PASSES, false)) add_passes(listing, stage, &history);
    else add_annotated(listing, stage, nest, &history);
}

void list_loop(Listing *listing, const Request *request) {
    const Inspection *inspection = request->inspection;
    listing_add_omissions(listing, inspection, LINE_HEADING);
    EACH (stage, inspection->stages) {
        bool is_around_loops = stage->kind != STAGE_LOOP && stage_holds_loops(inspection, stage);
        if (!stage_has_code(inspection, stage) || (is_around_loops && stage->kind == STAGE_CALL))
            continue;
        listing_add_title(listing, inspection, stage);
        if (is_around_loops) continue;
        const IrFunction *code = stage->kind == STAGE_LOOP ? NULL : stage_code(stage, 0);
        if (stage->kind == STAGE_LOOP) add_loop_stage(listing, request, stage);
        else if (code)
            listing_add_ir(listing, stage, ir_lines(code, (IrStyle){.has_header = true}));
        else listing_add_excuse(listing, stage);
    }
}
