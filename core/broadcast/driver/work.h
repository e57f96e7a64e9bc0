// A job in the form in which the queue rewrites it: a list of nodes in place of a tree, so that
// the nodes of one work can take the place of an operand in another.
#pragma once

#include "core/broadcast/nest/kernel.h"
#include "core/broadcast/plan/trace.h"
#include "core/broadcast/run/copy.h"

// A set of the blocks of memory that the queue knows of, with a bit for each.
typedef uint64_t Buffers;

typedef struct {
    Operand operand;
    const Site *site;
    Buffers buffer; // none unless it lies in memory
} Node;

typedef LIST(Node *) Nodes; // works share them

// From `start` up to `end`, an operand has the elements of `source`, with this offset.
typedef struct Patch {
    Node *source;
    int64_t offset;
    const int64_t *start, *end;
    const struct Patch *next;
} Patch;

typedef struct {
    Nodes nodes; // each call before its operands
    Node *destination;
    Shape shape;
    int64_t length;
    Buffers reads;
    Tree *tree;     // as it was submitted
    Kernel *kernel; // NULL once it has taken in another work, and in a copy
    bool is_fused;

    Value *reduction; // as in a job
    Tree *partials;   // of a reduction by lines

    size_t arithmetic; // the cost of an element, but for loads and the store
    bool is_copy;
    bool is_vectorised;
    bool stores_exactly; // it converts nothing, so a reader may compute the elements itself
    bool is_urgent;      // it may fail or give an answer, so the program waits for it
    bool was_read;       // another work has taken it in
    Labels labels;       // none unless it is traced or observed
} Work;

// Whether the queue can know all that the kernel reads and writes.
bool can_be_work(const Job *job, const Kernel *kernel);
Work *work_of_job(const Job *job, Kernel *kernel);
Work *work_of_copy(const Copy *copy);
Job job_of_work(const Work *work);
Copy copy_of_work(const Work *work);

bool has_patches(Nodes nodes);
// Its own, and those of its patches.
Buffers buffers_of_node(const Node *node);
// Whether it stores each element from the start of its buffer on, in order.
bool work_fills_buffer(const Work *work);
// Points each node in the buffer at new memory.
void work_move_buffer(Work *work, Buffers buffer, Array *array);
// The term of a view of `data` with that rank.
const Term *strided_term(const Array *data, size_t rank);
