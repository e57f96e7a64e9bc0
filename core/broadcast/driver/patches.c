#include "core/broadcast/driver/patches.h"

#include "core/broadcast/run/box.h"
#include "core/broadcast/run/launch.h"
#include "core/object/nursery.h"

enum {
    MOST_CUTS = 16, // in one dimension, the ends included
    MOST_CELLS = 128,
    LINES_IN_A_LONG_ARRAY = 512, // cells keep dimensions apart, which costs much in short lines
};

static Shape whole_shape(const Work *work) {
    const Array *data = work->destination->operand.data;
    return (Shape){array_rank(data), data->size};
}

// Finds where the operand starts in `whole`, a dense array, if it is a block of that.
static bool find_corner(const Operand *operand, Shape whole, int64_t *corner) {
    if (operand->term->kind != TERM_STRIDED || operand->shape.rank != whole.rank) return false;
    int64_t stride = 1;
    for (size_t d = 0; d < whole.rank; stride *= whole.size[d++]) {
        int64_t extent = operand->shape.size[d];
        corner[d] = operand->offset / stride % whole.size[d];
        if (extent > 1 && operand->strides[d] != stride) return false;
        if (corner[d] + extent > whole.size[d]) return false;
    }
    return operand->offset < stride;
}

// The part of `seen` that `stored` covers, in the indices of `seen`. It may be empty.
typedef struct {
    int64_t start[MAXIMUM_RANK], end[MAXIMUM_RANK];
    int64_t shift[MAXIMUM_RANK]; // from those to the indices of `stored`
    bool is_empty;
} Overlap;

static bool find_overlap(const Operand *seen, const Work *storer, Overlap *overlap) {
    const Operand *stored = &storer->destination->operand;
    Shape whole = whole_shape(storer);
    int64_t seen_corner[MAXIMUM_RANK], stored_corner[MAXIMUM_RANK];
    if (seen->term->element != stored->term->element || !find_corner(seen, whole, seen_corner) ||
        !find_corner(stored, whole, stored_corner))
        return false;
    overlap->is_empty = false;
    for (size_t d = 0; d < whole.rank; d++) {
        int64_t shift = overlap->shift[d] = seen_corner[d] - stored_corner[d];
        overlap->start[d] = shift < 0 ? -shift : 0;
        overlap->end[d] = smaller(seen->shape.size[d], stored->shape.size[d] - shift);
        overlap->is_empty |= overlap->start[d] >= overlap->end[d];
    }
    return true;
}

bool store_apart(const Work *one, const Work *other) {
    Overlap overlap;
    return find_overlap(&one->destination->operand, other, &overlap) && overlap.is_empty;
}

// The kernel is made for the operand, so a patch must have its unit stride.
static bool has_steps_of(const Operand *source, const Operand *read, Shape shape) {
    if (read->shape.rank != shape.rank) return false;
    for (size_t d = 0; d < shape.rank; d++)
        if (read->shape.size[d] != shape.size[d] ||
            (shape.size[d] > 1 && read->strides[d] == 1 && source->strides[d] != 1))
            return false;
    return true;
}

Node *patched_node(Node *node, const Work *reader, const Work *copy) {
    Overlap overlap = {0};
    if (!find_overlap(&node->operand, copy, &overlap)) return NULL;
    if (overlap.is_empty) return node;
    Node *source = LAST(copy->nodes);
    if (!has_steps_of(&source->operand, &node->operand, reader->shape)) return NULL;
    size_t bytes = reader->shape.rank * sizeof(int64_t);
    Patch *patch = NEW(Patch, source, source->operand.offset, duplicate(overlap.start, bytes),
                       duplicate(overlap.end, bytes), node->operand.patches);
    for (size_t d = 0; d < reader->shape.rank; d++)
        patch->offset += overlap.shift[d] * source->operand.strides[d];
    node = duplicate(node, sizeof *node);
    node->operand.patches = patch;
    return node;
}

// The edges of the cells in one dimension, in order.
typedef struct {
    size_t count;
    int64_t at[MOST_CUTS];
} Cuts;

static bool add_cut(Cuts *cuts, int64_t at) {
    size_t place = 0;
    while (place < cuts->count && cuts->at[place] < at) place++;
    if (place < cuts->count && cuts->at[place] == at) return true;
    if (cuts->count == MOST_CUTS) return false;
    memmove(&cuts->at[place + 1], &cuts->at[place], (cuts->count++ - place) * sizeof at);
    cuts->at[place] = at;
    return true;
}

// Returns the number of cells, or 0 if there are too many.
static size_t find_cuts(Nodes nodes, Shape shape, Cuts *cuts) {
    size_t cells = 1;
    for (size_t d = 0; d < shape.rank; d++) {
        cuts[d] = (Cuts){2, {0, shape.size[d]}};
        EACH (node, nodes)
            for (const Patch *patch = node->operand.patches; patch; patch = patch->next)
                if (!add_cut(&cuts[d], patch->start[d]) || !add_cut(&cuts[d], patch->end[d]))
                    return 0;
        cells *= cuts[d].count - 1;
        if (cells > MOST_CELLS) return 0;
    }
    return cells;
}

static bool can_start_anywhere(const Term *term) {
    return term->kind == TERM_CALL || term->kind == TERM_SCALAR || term->kind == TERM_STRIDED;
}

// Cells change the order of the elements, which a failure or a reduction would show.
bool can_take_patches(const Work *reader, Nodes nodes) {
    if (!has_patches(nodes)) return true;
    const Node *destination = reader->destination;
    if (reader->is_urgent || !can_start_anywhere(destination->operand.term) ||
        reader->shape.size[0] < nursery.large_length / LINES_IN_A_LONG_ARRAY)
        return false;
    EACH (node, nodes) {
        if (!can_start_anywhere(node->operand.term)) return false;
        if (node->operand.patches && buffers_of_node(node) & destination->buffer) return false;
    }
    Cuts cuts[reader->shape.rank];
    return find_cuts(nodes, reader->shape, cuts);
}

static bool covers(const Patch *patch, const int64_t *corner, size_t rank) {
    while (rank--)
        if (corner[rank] < patch->start[rank] || corner[rank] >= patch->end[rank]) return false;
    return true;
}

static Operand operand_in_cell(Operand operand, const int64_t *corner) {
    const Patch *patch = operand.patches;
    while (patch && !covers(patch, corner, operand.shape.rank)) patch = patch->next;
    if (patch) {
        operand.data = patch->source->operand.data;
        operand.strides = patch->source->operand.strides;
        operand.offset = patch->offset;
    }
    for (size_t d = 0; operand.data && d < operand.shape.rank; d++)
        if (operand.shape.size[d] > 1) operand.offset += corner[d] * operand.strides[d];
    return operand;
}

void launch_in_cells(Kernel *kernel, const Work *work, const Job *job) {
    size_t rank = job->shape.rank;
    Cuts cuts[rank];
    int64_t corner[MAXIMUM_RANK] = {0}, size[MAXIMUM_RANK];
    Job cell = *job;
    cell.shape.size = size;
    cell.operands = NEW_ARRAY(Operand, job->count + 1);
    size_t cells = find_cuts(work->nodes, job->shape, cuts);
    assert(cells > 0);
    for (size_t number = cells; number--;) {
        for (size_t d = 0, rest = number; d < rank; rest /= cuts[d++].count - 1) {
            const int64_t *edge = &cuts[d].at[rest % (cuts[d].count - 1)];
            corner[d] = edge[0];
            size[d] = edge[1] - edge[0];
        }
        cell.length = shape_length(cell.shape);
        for (size_t i = 0; i <= job->count; i++)
            cell.operands[i] = operand_in_cell(job->operands[i], corner);
        launch(kernel, &cell);
    }
}
