// Memory from the one collector. Nothing is freed by hand, so raising an exception leaks nothing.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Starts the collector. Call it once, on the main thread, before any allocation. Only one thread at
// a time may allocate.
void memory_initialize(void);

// Zeroed memory that the collector scans for pointers.
void *allocate(size_t size);
// Uninitialised memory that holds no pointers.
void *allocate_bytes(size_t size);
void *duplicate(const void *source, size_t size);
// Sets `*link`, which must lie in memory from `allocate_bytes`, to NULL when its object is
// collected.
void clear_when_collected(void **link);
// Runs these in each collection, before and after it has found what is reachable. They must not
// allocate.
void watch_collections(void (*before_marking)(void), void (*after_marking)(void));
// For `after_marking`, on the start of an object.
bool survives_collection(const void *object);

// The address space that `ulimit -v` and `-d` leave, or SIZE_MAX. LLVM and other libraries end the
// process when they find none, so some is always kept for them.
size_t memory_room(void);
// Whether that much can be mapped outside the heap, and leave what is kept.
bool memory_has_room(size_t size);
// Stops the heap short of what is kept. Call it after mapping much outside the heap.
void memory_fit_heap(void);
// Stops it at that size, if that is sooner. 0 takes the cap off.
void memory_cap_heap(size_t most);
// Fails as an allocation does, unless enough is left to call such a library.
void memory_require_room(void);

// Trades memory for time: that many bytes are allocated from one collection to the next.
void memory_collect_seldom(size_t interval);
// For a fork that soon ends. It takes new pages in order, where the collector would make it copy
// scattered ones of its parent's. The process ends when it has taken that many bytes.
void memory_stop_collecting(size_t most);

// Runs when an allocation fails, and must not return. The default aborts.
extern void (*on_out_of_memory)(void);

#define NEW(T, ...) ((T *)duplicate(&(T){__VA_ARGS__}, sizeof(T)))
#define NEW_ARRAY(T, count) ((T *)allocate(sizeof(T) * (count)))

// A growable array. A zeroed one is empty.
#define LIST(T)                                                                                    \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count, capacity;                                                                    \
    }

// `item` is evaluated before the list grows, and must not itself push to the list.
#define PUSH(list, item)                                                                           \
    do {                                                                                           \
        __typeof__(*(list).items) pushed_ = (item);                                                \
        if ((list).count == (list).capacity)                                                       \
            (list).items = list_grow((list).items, &(list).capacity, sizeof(pushed_));             \
        (list).items[(list).count++] = pushed_;                                                    \
    } while (0)

// Removes each item that equals `item`, and keeps the order of the others.
#define REMOVE(list, item)                                                                         \
    do {                                                                                           \
        size_t kept_ = 0;                                                                          \
        for (size_t next_ = 0; next_ < (list).count; next_++)                                      \
            if ((list).items[next_] != (item)) (list).items[kept_++] = (list).items[next_];        \
        (list).count = kept_;                                                                      \
    } while (0)

#define LAST(list) ((list).items[(list).count - 1])

// EACH(node, list) statement: runs the statement with `node` bound to each item.
#define EACH(item, list)                                                                           \
    for (size_t item##_index = 0, item##_more = 1; item##_more && item##_index < (list).count;     \
         item##_index++)                                                                           \
        for (__typeof__(*(list).items) item = (item##_more = 0, (list).items[item##_index]);       \
             !item##_more; item##_more = 1)

void *list_grow(void *items, size_t *capacity, size_t item_size);
