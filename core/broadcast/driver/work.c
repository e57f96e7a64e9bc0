#include "core/broadcast/driver/work.h"

#include "core/object/module.h"
#include "core/object/nursery.h"
#include "core/object/types/layout.h"

// Work that has waited cannot be interrupted, so it may take a fraction of a second at most.
enum { MOST_DEFERRED_COST = 1 << 29 };

static bool is_plain_memory(const Operand *operand) {
    const Array *data = operand->data;
    bool is_reinterpreted =
        operand->term->kind == TERM_STRIDED && array_element_type(data) != operand->term->element;
    return data->data == data->storage && !is_reinterpreted && may_lead_to_young(data->header.type);
}

bool can_be_work(const Job *job, const Kernel *kernel) {
    const Nest *nest = kernel->nest;
    if (!nest || nest->raises || nest->reads_arrays || !job_destination(job)->data) return false;
    for (size_t i = 0; i <= job->count; i++)
        if (job->operands[i].data && !is_plain_memory(&job->operands[i])) return false;
    return job->reduction || !kernel->plan->is_in_order;
}

static Work *work_with_nodes(const Job *job) {
    Node *nodes = NEW_ARRAY(Node, job->count + 1);
    Work *work = NEW(Work, .nodes = {NEW_ARRAY(Node *, job->count), job->count, job->count},
                     .destination = &nodes[job->count], .shape = job->shape, .length = job->length,
                     .tree = job->expression.tree, .reduction = job->reduction);
    for (size_t i = 0; i < job->count; i++) {
        nodes[i] = (Node){.operand = job->operands[i], .site = job->expression.sites[i]};
        work->nodes.items[i] = &nodes[i];
    }
    work->destination->operand = *job_destination(job);
    if (tracing.level || run_observer) PUSH(work->labels, job_span(job));
    return work;
}

static bool takes_long(const Work *work) {
    return work->length > (int64_t)(MOST_DEFERRED_COST / (work->arithmetic + work->nodes.count));
}

Work *work_of_job(const Job *job, Kernel *kernel) {
    const Nest *nest = kernel->nest;
    Work *work = work_with_nodes(job);
    work->kernel = kernel;
    work->arithmetic = nest->cost - 1;
    work->is_vectorised = nest->lanes > 1;
    work->stores_exactly = tree_element_type(work->tree) == job_destination(job)->term->element;
    work->is_urgent = job->reduction || nest->can_fail || ir_block_effects(nest->element->body) ||
                      takes_long(work);
    return work;
}

static Type *call_type(Type *function, Type *const *operands, size_t count) {
    Value *parameters[] = {&types.nothing->header, &types.nothing->header, &function->header,
                           &type_tuple(operands, count)->header};
    return type_apply(base_value("Broadcasted"), parameters, COUNT(parameters));
}

const Term *strided_term(const Array *data, size_t rank) {
    return destination_term(rank == array_rank(data) ? data->header.type
                                                     : type_array(array_element_type(data), rank));
}

static Operand strided_operand(Strided place, Shape shape) {
    return (Operand){.term = strided_term(place.data, shape.rank),
                     .value = &place.data->header,
                     .shape = shape,
                     .data = place.data,
                     .offset = place.offset,
                     .strides = place.strides};
}

// A stride of 0 is a dimension of length 1 that stretches.
static Operand source_operand(Strided place, Shape whole) {
    int64_t *size = duplicate(whole.size, whole.rank * sizeof *size);
    for (size_t d = 0; d < whole.rank; d++)
        if (!place.strides[d]) size[d] = 1;
    return strided_operand(place, (Shape){whole.rank, size});
}

static Strided kept(Strided place, size_t rank) {
    place.strides = duplicate(place.strides, rank * sizeof *place.strides);
    return place;
}

static Tree *copying_tree(const Value *identity, const Term *from) {
    Tree *tree = map_get(&world_caches.trees, from);
    if (!tree)
        map_put(&world_caches.trees, from,
                tree = tree_of(call_type(identity->type, &from->type, 1)));
    return tree;
}

Work *work_of_copy(const Copy *copy) {
    Shape shape = {copy->rank, duplicate(copy->size, copy->rank * sizeof *copy->size)};
    Operand from = source_operand(kept(copy->from, copy->rank), shape),
            to = strided_operand(kept(copy->to, copy->rank), shape);
    if (!is_plain_memory(&from) || !is_plain_memory(&to) || !scalar_kind(to.term->element))
        return NULL;
    for (size_t d = 0; d < shape.rank; d++)
        if (!to.strides[d] && shape.size[d] > 1) return NULL;
    Value *identity = base_value("identity");
    Tree *tree = copying_tree(identity, from.term);
    Operand operands[] = {{.term = tree->terms.items[0], .value = identity}, from, to};
    Work *work = work_with_nodes(&(Job){expression_without_values(tree), operands, 2, shape,
                                        shape_length(shape), NULL, false, false, false});
    work->is_copy = work->is_vectorised = work->stores_exactly = true;
    work->is_urgent = takes_long(work);
    return work;
}

static Strided place_of(const Node *node) {
    return (Strided){node->operand.data, node->operand.offset, node->operand.strides};
}

Copy copy_of_work(const Work *work) {
    return (Copy){work->shape.rank, work->shape.size, place_of(work->destination),
                  place_of(LAST(work->nodes))};
}

// The type of the term at `*next`, which moves past it and its operands.
static Type *type_from(Node *const **next) {
    const Term *term = (*(*next)++)->operand.term;
    if (term->kind == TERM_STRIDED) return type_array(term->element, term->rank);
    if (term->kind != TERM_CALL) return term->type;
    Type *operands[term->operands.count + 1];
    for (size_t i = 0; i < term->operands.count; i++) operands[i] = type_from(next);
    return call_type(term->type, operands, term->operands.count);
}

static size_t twin_of(const Work *work, size_t position) {
    Node *const *nodes = work->nodes.items;
    const Operand *own = &nodes[position]->operand;
    for (size_t i = 0; !own->data && own->term->kind != TERM_CALL && i < position; i++)
        if (nodes[i] == nodes[position]) return i;
    return 0;
}

// All that a node adds to the tree's type, besides its number of operands.
static const Type *type_key(const Term *term) {
    return term->kind == TERM_STRIDED ? term->element : term->type;
}

static bool has_nodes(const void *tree, const void *work) {
    const Nodes *nodes = &((const Work *)work)->nodes;
    if (((const Tree *)tree)->terms.count != nodes->count) return false;
    EACH (term, ((const Tree *)tree)->terms) {
        const Term *own = nodes->items[term_index]->operand.term;
        if (own->kind != term->kind || type_key(own) != type_key(term) ||
            own->operands.count != term->operands.count ||
            (own->kind == TERM_STRIDED && own->rank != term->rank))
            return false;
    }
    return true;
}

static Tree *fused_tree(const Work *work) {
    uint64_t hash = 0;
    EACH (node, work->nodes) hash = hash_mix(hash, (uintptr_t)type_key(node->operand.term));
    Tree *tree = table_find(&work->tree->fusions, hash, has_nodes, work);
    if (tree) return tree;
    tree = tree_of(type_from(&(Node *const *){work->nodes.items}));
    table_insert(&work->tree->fusions, hash, tree);
    return tree;
}

Job job_of_work(const Work *work) {
    Tree *tree = work->is_fused ? fused_tree(work) : work->tree;
    Job job = {expression_without_values(tree),
               NEW_ARRAY(Operand, work->nodes.count + 1),
               work->nodes.count,
               work->shape,
               work->length,
               work->reduction,
               work->partials != NULL,
               false,
               has_patches(work->nodes)};
    for (size_t i = 0; i < job.count; i++) {
        const Node *node = work->nodes.items[i];
        job.operands[i] = node->operand;
        job.operands[i].term = tree->terms.items[i];
        job.operands[i].twin = twin_of(work, i);
        job.expression.values[i] = node->operand.value;
        job.expression.sites[i] = node->site;
    }
    *job_destination(&job) = work->destination->operand;
    return job;
}

bool has_patches(Nodes nodes) {
    EACH (node, nodes)
        if (node->operand.patches) return true;
    return false;
}

Buffers buffers_of_node(const Node *node) {
    Buffers buffers = node->buffer;
    for (const Patch *patch = node->operand.patches; patch; patch = patch->next)
        buffers |= patch->source->buffer;
    return buffers;
}

bool work_fills_buffer(const Work *work) {
    const Operand *destination = &work->destination->operand;
    int64_t stride = 1;
    for (size_t d = 0; !work->reduction && d < work->shape.rank; d++) {
        if (work->shape.size[d] > 1 && destination->strides[d] != stride) return false;
        stride *= work->shape.size[d];
    }
    return !work->reduction && !destination->offset;
}

// A BitArray may be read through its value, and so needs a new one.
static void move_node(Node *node, Buffers buffer, Array *array) {
    Operand *operand = &node->operand;
    for (const Patch *patch = operand->patches; patch; patch = patch->next)
        move_node(patch->source, buffer, array);
    if (node->buffer != buffer) return;
    operand->data = array;
    if (operand->term->kind != TERM_BITS) return;
    ValueList fields = {0};
    for (size_t i = 0; i < field_count(operand->value); i++)
        PUSH(fields, i ? field_get(operand->value, i) : &array->header);
    operand->value = struct_new(operand->value->type, fields.items, fields.count);
}

void work_move_buffer(Work *work, Buffers buffer, Array *array) {
    EACH (node, work->nodes) move_node(node, buffer, array);
    move_node(work->destination, buffer, array);
}
