#include "core/support/memory.h"

#include "core/platform/system.h"

#include <gc.h>
#include <gc/gc_mark.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    FIRST_HEAP = 44 << 20,        // start-up and a short program never collect
    SHORTEST_INTERVAL = 56 << 20, // allocated between collections, or else the heap grows
    KEPT_FOR_LIBRARIES = 32 << 20,
    GRANULE = 16, // the collector's sizes go in such steps, with a byte added for the end
    SMALL_SIZE = 256,
};

void (*on_out_of_memory)(void) = abort;

// No library holds our pointers, and scanning LLVM's data would be most of a small collection.
static int is_our_own(const char *library, void *start, size_t size) {
    (void)start, (void)size;
    return !*library;
}

static size_t room_under(int resource) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    size_t used = memory_counted_by(resource);
    return used < limit.rlim_cur ? limit.rlim_cur - used : 0;
}

size_t memory_room(void) {
    size_t in_all = room_under(RLIMIT_AS), for_data = room_under(RLIMIT_DATA);
    return in_all < for_data ? in_all : for_data;
}

bool memory_has_room(size_t size) { return memory_room() >= size + KEPT_FOR_LIBRARIES; }

// The collector's tables take up to an eighth on top of the heap.
static void limit_heap(size_t least_growth) {
    size_t room = memory_room();
    if (room == SIZE_MAX) return;
    size_t growth = room > KEPT_FOR_LIBRARIES ? (room - KEPT_FOR_LIBRARIES) / 9 * 8 : 0;
    GC_set_max_heap_size(GC_get_heap_size() + GC_get_unmapped_bytes() +
                         (growth > least_growth ? growth : least_growth));
}

void memory_fit_heap(void) { limit_heap(0); }

static size_t heap_cap;

void memory_cap_heap(size_t most) {
    heap_cap = memory_room() > most ? most : 0;
    GC_set_max_heap_size(heap_cap);
    if (!heap_cap) memory_fit_heap();
}

// Short-lived objects cycle through all of it, which small pages make a walk of misses.
static void expand_heap(size_t most) {
    size_t size = memory_room() / 4 < most ? memory_room() / 4 : most;
    GC_expand_hp(size);
    size -= size / 32;
    void *heap = GC_malloc_atomic_ignore_off_page(size);
    if (heap) prefer_huge_pages(heap, size);
    GC_free(heap);
}

void memory_initialize(void) {
    if (memory_room() != SIZE_MAX) share_malloc_arena();
    GC_register_has_static_roots_callback(is_our_own);
    GC_INIT();
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_min_bytes_allocd(SHORTEST_INTERVAL);
    GC_set_max_retries(1); // a heap that cannot grow is collected before an allocation fails
    expand_heap(FIRST_HEAP);
}

void memory_collect_seldom(size_t interval) {
    GC_set_min_bytes_allocd(interval);
    GC_disable(); // so large an object would start a collection
    expand_heap(interval);
    GC_enable();
}

// Raising the error takes memory too, and so does the statement that drops the data.
static _Noreturn void run_out(void) {
    enum { GRACE = KEPT_FOR_LIBRARIES / 8 };
    if (heap_cap) GC_set_max_heap_size(GC_get_heap_size() + GC_get_unmapped_bytes() + GRACE);
    else limit_heap(GRACE);
    on_out_of_memory();
    abort();
}

void memory_require_room(void) {
    if (memory_room() < KEPT_FOR_LIBRARIES / 4) run_out();
    memory_fit_heap();
}

static void *checked(void *memory) {
    if (!memory) run_out();
    return memory;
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

static struct {
    char *next, *end;
} last_heap;

void memory_stop_collecting(size_t most) {
    char *heap = mmap(NULL, most, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap == MAP_FAILED) return;
    prefer_huge_pages(heap, most);
    GC_disable();
    last_heap.next = heap;
    last_heap.end = heap + most;
}

// Like the collector, it leaves room for a pointer just past the end.
static void *allocate_for_good(size_t size) {
    if (size >= (size_t)(last_heap.end - last_heap.next)) _exit(EXIT_FAILURE);
    char *start = last_heap.next;
    last_heap.next += (size + GRANULE) / GRANULE * GRANULE;
    return start;
}

// Only one thread allocates, so it need not ask the collector which thread it is each time.
static void *allocate_small(size_t size) {
    static void *free_lists[SMALL_SIZE / GRANULE];
    void **list = &free_lists[size / GRANULE];
    void *object = *list ? *list : checked(GC_malloc_many(size | (GRANULE - 1)));
    *list = GC_NEXT(object);
    GC_NEXT(object) = NULL;
    return object;
}

void *allocate(size_t size) {
    if (last_heap.next) return allocate_for_good(size);
    collect_if_stressed();
    return size < SMALL_SIZE ? allocate_small(size) : checked(GC_malloc(size));
}

void *allocate_bytes(size_t size) {
    if (last_heap.next) return allocate_for_good(size);
    collect_if_stressed();
    return checked(GC_malloc_atomic(size));
}

void *duplicate(const void *source, size_t size) {
    void *copy = allocate(size);
    return size ? memcpy(copy, source, size) : copy;
}

static bool register_link(void **link) {
    return GC_general_register_disappearing_link(link, *link) != GC_NO_MEMORY;
}

// Given the chance, the collector runs each time that its table of links is full.
void clear_when_collected(void **link) {
    if (last_heap.next) return;
    GC_disable();
    bool had_room = register_link(link);
    GC_enable();
    if (had_room || register_link(link)) return;
    *link = NULL;
    run_out();
}

static void (*on_mark_start)(void), (*on_mark_end)(void);

static void on_event(GC_EventType event) {
    if (event == GC_EVENT_MARK_START) on_mark_start();
    if (event == GC_EVENT_MARK_END) on_mark_end();
}

void watch_collections(void (*before_marking)(void), void (*after_marking)(void)) {
    on_mark_start = before_marking;
    on_mark_end = after_marking;
    GC_set_on_collection_event(on_event);
}

bool survives_collection(const void *object) { return GC_is_marked(object); }

void *list_grow(void *items, size_t *capacity, size_t item_size) {
    size_t grown = *capacity ? 2 * *capacity : 4;
    void *copy = allocate(grown * item_size);
    if (*capacity) memcpy(copy, items, *capacity * item_size);
    *capacity = grown;
    return copy;
}

#ifdef __SANITIZE_ADDRESS__
// The collector must find locals on the real stack, and the leak checker cannot see into its heap.
// Criterion notices a report only if it aborts. Most of what is freed is LLVM's, and a long
// quarantine of that costs a fifth of the time.
const char *__asan_default_options(void) {
    return "detect_stack_use_after_return=0:detect_leaks=0:abort_on_error=1:quarantine_size_mb=16";
}

#endif
