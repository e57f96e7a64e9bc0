#include "core/broadcast/driver/queue.h"

#include "core/broadcast/driver/driver.h"
#include "core/broadcast/driver/followers.h"
#include "core/broadcast/driver/forward.h"
#include "core/object/error.h"
#include "core/object/pending.h"

enum {
    MOST_WORKS = 48,
    MOST_BUFFERS = 64,
    // While there is work, each touch of an array is slower. This many may pass it by.
    PATIENCE = 4096,
};

static const Buffers all_buffers = ~(Buffers)0;

typedef struct {
    const char *storage; // NULL while it has no memory
    Array *dropped;      // if the program has dropped it: the array, or one like it
} Buffer;

static struct {
    WorkList works; // in the program's order
    Buffer buffers[MOST_BUFFERS];
    Buffers used;
    unsigned passed_by;
} queue;

static Buffer *first_buffer(Buffers buffers) { return &queue.buffers[__builtin_ctzll(buffers)]; }

static Buffers find_buffer(const Array *array) {
    for (Buffers left = queue.used; left; left &= left - 1)
        if (first_buffer(left)->storage == array->storage) return left & -left;
    return 0;
}

static Buffers enter_node(Node *node) {
    const Array *data = node->operand.data;
    if (data && !(node->buffer = find_buffer(data))) {
        node->buffer = ~queue.used & (queue.used + 1);
        *first_buffer(node->buffer) = (Buffer){data->storage, NULL};
        queue.used |= node->buffer;
    }
    return node->buffer;
}

static Buffers buffers_of(const Work *work) { return work->reads | work->destination->buffer; }

static void remove_work(size_t index) {
    Work **works = queue.works.items;
    memmove((void *)&works[index], (void *)&works[index + 1],
            (--queue.works.count - index) * sizeof *works);
    works[queue.works.count] = NULL;
    Buffers left = queue.used;
    queue.used = 0;
    EACH (work, queue.works) queue.used |= buffers_of(work);
    for (left &= ~queue.used; left; left &= left - 1) {
        Buffer *buffer = first_buffer(left);
        if (buffer->dropped && buffer->storage) array_give_back(buffer->dropped);
        *buffer = (Buffer){0};
    }
}

static bool defines_all_of(const Work *work, const Array *array, Buffers buffer) {
    return !(work->reads & buffer) && work_fills_buffer(work) &&
           (work->destination->operand.term->kind == TERM_BITS || work->length == array->length);
}

// Memory that holds nothing yet goes back at once, since it may never be needed.
static bool takes_over(Array *dropped) {
    forget_reductions_of(dropped);
    Buffers own = find_buffer(dropped);
    EACH (work, queue.works) {
        if (!(buffers_of(work) & own)) continue;
        bool is_empty = defines_all_of(work, dropped, own);
        *first_buffer(own) = (Buffer){is_empty ? NULL : dropped->storage, dropped};
        return !is_empty;
    }
    return false;
}

static void give_memory(const Node *destination) {
    Buffer *buffer = first_buffer(destination->buffer);
    if (buffer->storage) return;
    Array *array = array_from_spares(buffer->dropped->header.type, buffer->dropped->size);
    // The last word of a BitArray ends in zeros.
    if (destination->operand.term->kind == TERM_BITS)
        ((uint64_t *)array->data)[array->length - 1] = 0;
    EACH (work, queue.works) work_move_buffer(work, destination->buffer, array);
    *buffer = (Buffer){array->storage, array};
}

typedef struct {
    size_t index;      // SIZE_MAX for none
    Buffers rewritten; // by the work that must run after it, or by the program
} Need;

// The first work that must be done before the program touches `wanted`, or the urgent work runs.
static Need first_needed(Buffers wanted) {
    Need need = {SIZE_MAX, 0};
    Buffers read = 0, written = wanted;
    for (size_t i = queue.works.count; i-- > 0;) {
        const Work *work = queue.works.items[i];
        if (!work->is_urgent && !(buffers_of(work) & written) &&
            !(work->destination->buffer & read))
            continue;
        need = (Need){i, written};
        read |= work->reads;
        written |= work->destination->buffer;
    }
    return need;
}

static Future future_of(const Work *work, Buffers rewritten) {
    Buffers own = work->destination->buffer;
    if (first_buffer(own)->dropped) return FUTURE_DROPPED;
    return buffers_of(work) & rewritten || work->reads & own ? FUTURE_NEEDED : FUTURE_UNKNOWN;
}

static void advance(Need need) {
    Work **rest = queue.works.items + need.index, *work = *rest;
    WorkList later = {rest + 1, queue.works.count - need.index - 1, 0};
    Forwarded forwarded = forward(work, later, future_of(work, need.rewritten));
    if (forwarded == FORWARDED_FOR_NOW) return;
    if (forwarded == FORWARDED_NOT) {
        give_memory(work->destination);
        run_work(work);
    }
    remove_work(need.index);
}

// Does all but the urgent work.
static void prepare(void *wanted) {
    for (Need need; (need = first_needed(*(Buffers *)wanted)).index != SIZE_MAX;) {
        if (queue.works.items[need.index]->is_urgent) return;
        advance(need);
    }
}

static void announce(bool has_work) {
    if (has_work != pending.has_work) allow_direct_calls(!has_work);
    pending.has_work = has_work;
}

static void announce_state(void) { announce(queue.works.count || has_recent_reduction()); }

static void close_up(bool could_wait) {
    if (queue.works.count && LAST(queue.works)->is_urgent) remove_work(queue.works.count - 1);
    pending.may_wait = could_wait;
    announce_state();
}

// The code that runs meanwhile, to compile a kernel or to raise, finds no queue.
static bool finish_buffers(Buffers wanted) {
    const bool could_wait = pending.may_wait;
    pending.may_wait = false;
    announce(false);
    Handler handler;
    if (!TRY(&handler)) {
        close_up(could_wait);
        raise_again();
    }
    run_uninterrupted(prepare, &wanted);
    bool has_urgent = queue.works.count && LAST(queue.works)->is_urgent;
    bool has_succeeded = !has_urgent || run_work(LAST(queue.works));
    handler_pop(&handler);
    close_up(could_wait);
    return has_succeeded;
}

// Our own work, such as loading a part of the prelude, touches none of the program's arrays.
static void finish(const Array *needed) {
    if (is_uninterrupted()) return;
    forget_reductions_of(needed);
    announce_state();
    Buffers wanted = needed ? find_buffer(needed) : all_buffers;
    if (!wanted && ++queue.passed_by > PATIENCE) wanted = all_buffers;
    if (wanted) finish_buffers(wanted);
}

static size_t array_count(const Work *work) {
    size_t count = 1;
    EACH (node, work->nodes) count += node->operand.data != NULL;
    return count;
}

static bool has_room_for(const Work *work) {
    return queue.works.count < MOST_WORKS &&
           array_count(work) <= (size_t)__builtin_popcountll(~queue.used);
}

// Only the result in a young array can turn out not to be needed.
static bool gains_by_waiting(const Work *work) {
    const Array *data = work->destination->operand.data;
    bool is_young = (data->owner ? data->owner : data)->is_young;
    return (is_young && !work->is_urgent && (work->is_copy || work_fills_buffer(work))) ||
           pending.has_work;
}

bool queue_submit(Work *work) {
    pending.finish = finish;
    pending.takes_over = takes_over;
    pending.latest = nursery.clock;
    if (!has_room_for(work)) await_all();
    if (!has_room_for(work) || !gains_by_waiting(work)) {
        bool has_succeeded = run_work(work);
        announce_state();
        return has_succeeded;
    }
    for (size_t i = 0; i < work->nodes.count; i++) work->reads |= enter_node(work->nodes.items[i]);
    enter_node(work->destination);
    PUSH(queue.works, work);
    queue.passed_by = 0;
    if (work->is_urgent) return finish_buffers(0);
    announce(true);
    return true;
}
