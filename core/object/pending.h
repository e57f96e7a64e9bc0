// Work on arrays that waits in the queue of core/broadcast. Any code that reads or writes an
// element, or moves an array's data, must await that array first.
#pragma once

#include "core/object/nursery.h"

extern struct Pending {
    bool has_work;
    // Only where all code that may run next is known to await. A handler restores it.
    bool may_wait;
    Tick latest; // when work was last added
    // Does what concerns that array, or all if it is NULL.
    void (*finish)(const Array *needed);
    // The program has dropped the array. If this says so, the queue is the one to give it back.
    bool (*takes_over)(Array *dropped);
} pending;

static inline void await_array(const Array *array) {
    if (pending.has_work) pending.finish(array);
}

static inline void await_all(void) { await_array(NULL); }

// What lies around code that knows of neither the nursery nor the queue.
typedef struct {
    Tick start;
    bool could_wait;
} Fence;

static inline Fence fence_open(bool may_wait) {
    await_all();
    Fence fence = {nursery.clock, pending.may_wait};
    pending.may_wait = may_wait;
    return fence;
}

static inline void fence_close(Fence fence) {
    pending.may_wait = fence.could_wait;
    await_all();
    if (nursery.clock != fence.start) promote_since(fence.start);
}
