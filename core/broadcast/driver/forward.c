#include "core/broadcast/driver/forward.h"

#include "core/broadcast/driver/index_map.h"
#include "core/broadcast/driver/patches.h"
#include "core/object/types/layout.h"

#include <stdlib.h>

// Compile time and the need for registers grow with a loop's terms.
enum { MOST_NODES = 160 };

// Costs are for one element, in additions. An array that outgrows the cache costs more.
enum { LOAD_COST = 1, SCATTERED_LOAD_COST = 4, LARGEST_IN_CACHE = 2 << 20 };

typedef struct {
    double store, load;
} MemoryCost;

static MemoryCost memory_cost(const Work *definition) {
    size_t size = layout_of(definition->destination->operand.term->element)->size;
    return (size_t)definition->length * size > LARGEST_IN_CACHE ? (MemoryCost){12, 4}
                                                                : (MemoryCost){5, 2};
}

// What it costs in the first dimension of `shape` that has a loop.
static double load_cost(const Operand *operand, Shape shape) {
    size_t d = 0;
    while (d + 1 < shape.rank && shape.size[d] == 1) d++;
    if (!operand->data || shape_extent(operand->shape, d) == 1) return 0;
    return llabs(operand->strides[d]) == 1 ? LOAD_COST : SCATTERED_LOAD_COST;
}

static bool repeats_earlier(Node *const *nodes, size_t position) {
    for (size_t i = 0; i < position; i++)
        if (nodes[i]->buffer == nodes[position]->buffer &&
            operands_coincide(&nodes[i]->operand, &nodes[position]->operand))
            return true;
    return false;
}

static double element_cost(const Work *definition, Node *const *nodes, Shape shape) {
    double cost = (double)definition->arithmetic;
    for (size_t i = 0; i < definition->nodes.count; i++)
        if (nodes[i]->buffer && !repeats_earlier(nodes, i))
            cost += load_cost(&nodes[i]->operand, shape);
    return cost;
}

typedef struct {
    Work *reader;
    Nodes nodes;
    size_t arithmetic;
} Rewrite;

typedef struct {
    const Work *definition;
    bool is_patch; // it copies into a block of its array
    LIST(Rewrite) rewrites;
    double forwarding, storing; // what each would cost
} Proposal;

// An element may be read from the destination only by the step that then stores it.
static bool reads_after_store(const Work *reader, Node *const *nodes, size_t count) {
    const Node *destination = reader->destination;
    for (size_t i = 0; i < count; i++)
        if (nodes[i]->buffer == destination->buffer &&
            (reader->reduction || !operands_coincide(&nodes[i]->operand, &destination->operand)))
            return true;
    return false;
}

static bool replace_node(Proposal *proposal, Rewrite *rewrite, size_t position) {
    const Work *definition = proposal->definition, *reader = rewrite->reader;
    const Operand *read = &reader->nodes.items[position]->operand;
    size_t first = rewrite->nodes.count;
    if (!map_nodes(definition, read, &rewrite->nodes)) return false;
    Node *const *added = rewrite->nodes.items + first;
    if (reads_after_store(reader, added, definition->nodes.count)) return false;
    if (repeats_earlier(reader->nodes.items, position)) return true;
    rewrite->arithmetic += definition->arithmetic;
    proposal->forwarding += (double)reader->length * element_cost(definition, added, reader->shape);
    proposal->storing += (double)reader->length * (load_cost(read, reader->shape) - LOAD_COST +
                                                   memory_cost(definition).load);
    return true;
}

// A reduction's loops are those of its operands.
static bool keeps_rank(const Work *reader, Nodes nodes) {
    for (size_t i = 0; reader->reduction && i < nodes.count; i++)
        if (nodes.items[i]->operand.term->kind != TERM_CALL &&
            nodes.items[i]->operand.shape.rank == reader->shape.rank)
            return true;
    return !reader->reduction;
}

// Operands that coincide stay so.
static bool patch_node(Proposal *proposal, Rewrite *rewrite, size_t position) {
    Node *const *nodes = rewrite->reader->nodes.items;
    Node *patched = patched_node(nodes[position], rewrite->reader, proposal->definition);
    for (size_t i = 0; patched && patched != nodes[position] && i < position; i++)
        if (operands_coincide(&nodes[i]->operand, &nodes[position]->operand))
            patched->operand.patches = rewrite->nodes.items[i]->operand.patches;
    PUSH(rewrite->nodes, patched);
    return patched;
}

// A patch says only where elements lie.
static bool reads_through_patch(const Work *reader, Buffers buffer) {
    EACH (node, reader->nodes)
        for (const Patch *patch = node->operand.patches; patch; patch = patch->next)
            if (patch->source->buffer == buffer) return true;
    return false;
}

static bool propose_rewrite(Proposal *proposal, Work *reader) {
    const Work *definition = proposal->definition;
    if ((definition->is_vectorised != reader->is_vectorised && !proposal->is_patch) ||
        reads_through_patch(reader, definition->destination->buffer))
        return false;
    size_t count = reader->nodes.count;
    EACH (node, reader->nodes)
        if (node->buffer == definition->destination->buffer) count += definition->nodes.count - 1;
    if (count > MOST_NODES) return false;
    Rewrite rewrite = {reader, {NEW_ARRAY(Node *, count), 0, count}, reader->arithmetic};
    for (size_t i = 0; i < reader->nodes.count; i++) {
        if (reader->nodes.items[i]->buffer != definition->destination->buffer)
            PUSH(rewrite.nodes, reader->nodes.items[i]);
        else if (!(proposal->is_patch ? patch_node : replace_node)(proposal, &rewrite, i))
            return false;
    }
    PUSH(proposal->rewrites, rewrite);
    return keeps_rank(reader, rewrite.nodes) && can_take_patches(reader, rewrite.nodes);
}

// Work that may fail leaves the old elements from there on.
static bool overwrites(const Work *later, const Work *definition) {
    const Term *one = later->destination->operand.term,
               *other = definition->destination->operand.term;
    return !later->is_urgent && work_fills_buffer(later) && later->length >= definition->length &&
           one->kind == other->kind && one->element == other->element;
}

// Goes through the work that sees the definition's result. `future` is corrected if that is
// overwritten.
static bool propose(Proposal *proposal, WorkList later, Future *future) {
    const Work *definition = proposal->definition;
    Buffers own = definition->destination->buffer, changed = 0;
    EACH (work, later) {
        if (work->reads & own && (changed & definition->reads || !propose_rewrite(proposal, work)))
            return false;
        if (work->destination->buffer == own && proposal->is_patch) {
            if (!store_apart(work, definition)) return false;
        } else if (work->destination->buffer == own) {
            *future = FUTURE_DROPPED;
            return overwrites(work, definition);
        }
        changed |= work->destination->buffer;
    }
    return *future != FUTURE_NEEDED;
}

// An array that the program still holds is taken to be read once more.
static bool pays(const Proposal *proposal, Future future) {
    const Work *definition = proposal->definition;
    MemoryCost memory = memory_cost(definition);
    double cost = element_cost(definition, definition->nodes.items, definition->shape);
    double saved = memory.store + (future == FUTURE_DROPPED ? cost : memory.load);
    return proposal->forwarding <= proposal->storing + (double)definition->length * saved;
}

static void add_label(Labels *labels, Span added) {
    EACH (label, *labels)
        if (span_contains(label, added)) return;
    PUSH(*labels, added);
}

static void apply(Rewrite rewrite, const Work *definition) {
    Work *reader = rewrite.reader;
    reader->nodes = rewrite.nodes;
    reader->arithmetic = rewrite.arithmetic;
    reader->reads = 0;
    EACH (node, reader->nodes) reader->reads |= buffers_of_node(node);
    reader->is_fused = true;
    reader->kernel = NULL;
    reader->is_copy &= definition->is_copy && !has_patches(reader->nodes);
    EACH (label, definition->labels) add_label(&reader->labels, label);
}

// The first part of a concatenation starts at the start of its array too.
static bool fills_array(const Work *work) {
    return work_fills_buffer(work) &&
           (!work->is_copy || work->length == work->destination->operand.data->length);
}

static bool can_be_patch(const Work *definition, Future future) {
    return definition->is_copy && future == FUTURE_DROPPED &&
           !(definition->reads & definition->destination->buffer);
}

int64_t forwarded_count;

Forwarded forward(Work *definition, WorkList later, Future future) {
    Proposal proposal = {.definition = definition, .is_patch = !fills_array(definition)};
    if (definition->is_urgent || (proposal.is_patch && !can_be_patch(definition, future)) ||
        !propose(&proposal, later, &future))
        return FORWARDED_NOT;
    // Work that nothing reads is still done, since it may be there to be timed.
    if (!proposal.rewrites.count)
        return future == FUTURE_DROPPED && definition->was_read ? FORWARDED_WHOLLY : FORWARDED_NOT;
    if (!definition->stores_exactly || !pays(&proposal, future)) return FORWARDED_NOT;
    EACH (rewrite, proposal.rewrites) apply(rewrite, definition);
    definition->was_read = true;
    forwarded_count++;
    return future == FUTURE_DROPPED ? FORWARDED_WHOLLY : FORWARDED_FOR_NOW;
}
