#include "core/support/memory.h"

#include <gc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    FIRST_HEAP = 44 << 20,        // start-up and a short program never collect
    SHORTEST_INTERVAL = 14 << 20, // allocated between collections, or else the heap grows
};

void (*on_out_of_memory)(void) = abort;

// No library holds our pointers, and scanning LLVM's data would be most of a small collection.
static int is_our_own(const char *library, void *start, size_t size) {
    (void)start, (void)size;
    return !*library;
}

// Short-lived objects cycle through the whole first heap, which small pages make a walk of misses.
static void ask_for_huge_pages(void) {
    size_t size = FIRST_HEAP - (1 << 20);
    void *heap = GC_malloc_atomic_ignore_off_page(size);
    if (heap) madvise(heap, size, MADV_HUGEPAGE);
    GC_free(heap);
}

void memory_initialize(void) {
    GC_register_has_static_roots_callback(is_our_own);
    GC_INIT();
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_min_bytes_allocd(SHORTEST_INTERVAL);
    GC_expand_hp(FIRST_HEAP);
    ask_for_huge_pages();
}

static void *checked(void *memory) {
    if (memory) return memory;
    on_out_of_memory();
    abort();
}

// A build for testing collects this often, to lose any object that the collector cannot see. It
// waits longer in a deep recursion, whose whole stack each collection scans.
static void collect_if_stressed(void) {
#ifdef COLLECT_EVERY
    static size_t countdown;
    if (countdown--) return;
    GC_gcollect();
    struct GC_stack_base stack;
    GC_get_my_stackbottom(&stack);
    size_t depth = (char *)stack.mem_base - (char *)__builtin_frame_address(0);
    countdown = COLLECT_EVERY * (1 + (depth >> 16)) - 1;
#endif
}

void *allocate(size_t size) {
    collect_if_stressed();
    return checked(GC_malloc(size));
}

void *allocate_bytes(size_t size) {
    collect_if_stressed();
    return checked(GC_malloc_atomic(size));
}

void *duplicate(const void *source, size_t size) {
    void *copy = allocate(size);
    return size ? memcpy(copy, source, size) : copy;
}

void clear_when_collected(void **link) {
    if (GC_general_register_disappearing_link(link, *link) != GC_NO_MEMORY) return;
    *link = NULL;
    on_out_of_memory();
}

void *list_grow(void *items, size_t *capacity, size_t item_size) {
    size_t grown = *capacity ? 2 * *capacity : 4;
    void *copy = allocate(grown * item_size);
    if (*capacity) memcpy(copy, items, *capacity * item_size);
    *capacity = grown;
    return copy;
}

#ifdef __SANITIZE_ADDRESS__
// The collector must find locals on the real stack, and the leak checker cannot see into its heap.
// Criterion notices a report only if it aborts.
const char *__asan_default_options(void) {
    return "detect_stack_use_after_return=0:detect_leaks=0:abort_on_error=1";
}

#endif
