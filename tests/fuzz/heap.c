#include "tests/fuzz/heap.h"

#include "core/ir/ir.h"
#include "core/object/error.h"

#include <gc.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>

enum { RED_ZONE = 24, LARGEST_OBJECT = 32 << 20, SHARE = 128 << 20, RUNAWAY = 8 * SHARE };

__attribute__((section("__libfuzzer_extra_counters"))) uint8_t prelude_coverage[];

void *__real_GC_malloc(size_t size);
void *__real_GC_malloc_atomic(size_t size);

static bool is_watching;
static size_t allocated, zone_count;
// Not in static data, which the collector would scan.
static char **zones;

static void mark_prelude_coverage(void) {
    const Origin *origin = current_call_link ? current_call_link->origin : NULL;
    if (!origin || !origin->span.source || !origin->span.source->is_prelude) return;
    size_t place = origin->span.source->length * 7919 + origin->span.start;
    prelude_coverage[place % COUNT(prelude_coverage)] = 1;
}

static void charge(size_t size) {
    bool had_share = allocated <= SHARE;
    allocated += size;
    if (had_share && allocated > SHARE) request_interrupt();
    if (allocated <= RUNAWAY) return;
    is_watching = false;
    fatal("an interrupt did not stop the allocation of %d MiB", RUNAWAY >> 20);
}

static void *watched(void *(*allocator)(size_t), size_t size) {
    if (!is_watching) return allocator(size);
    if (size > LARGEST_OBJECT) return NULL;
    charge(size + RED_ZONE);
    mark_prelude_coverage();
    char *object = allocator(size + RED_ZONE);
    ASAN_POISON_MEMORY_REGION(object + size, RED_ZONE);
    zones[zone_count++] = object + size;
    return object;
}

void *__wrap_GC_malloc(size_t size) { return watched(__real_GC_malloc, size); }

void *__wrap_GC_malloc_atomic(size_t size) { return watched(__real_GC_malloc_atomic, size); }

void heap_watch(void) {
    if (!zones) zones = malloc(RUNAWAY / RED_ZONE * sizeof(*zones));
    allocated = zone_count = 0;
    GC_disable();
    is_watching = true;
}

void heap_release(void) {
    is_watching = false;
    for (size_t i = 0; i < zone_count; i++) ASAN_UNPOISON_MEMORY_REGION(zones[i], RED_ZONE);
    GC_enable();
    GC_collect_a_little();
}

bool heap_is_spent(void) { return allocated > SHARE; }
