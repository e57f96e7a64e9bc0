#include "core/object/worlds/world.h"

#include "core/object/error.h"
#include "core/object/pending.h"

World current_world = 1, latest_world = 1;
WorldCaches world_caches = {.stamp = 1, .epoch = 1};

typedef struct {
    World world; // 0 in a free place
    WorldCaches caches;
} Shelved;

// What is known of the worlds that were left most recently, the last first.
enum { SHELF_LENGTH = 8 };
static Shelved shelf[SHELF_LENGTH];
static uint64_t last_number = 1;

static WorldCaches empty_caches(void) {
    last_number++;
    return (WorldCaches){.stamp = last_number, .epoch = last_number};
}

// Swaps what is known for what is known of `world`, which may be nothing.
static void exchange_caches(World world) {
    size_t place = 0;
    while (place + 1 < SHELF_LENGTH && shelf[place].world != world) place++;
    WorldCaches found = shelf[place].world == world ? shelf[place].caches : empty_caches();
    if (world_caches.choices.count) {
        memmove(shelf + 1, shelf, place * sizeof *shelf);
        shelf[0] = (Shelved){current_world, world_caches};
    } else if (shelf[place].world == world) {
        shelf[place] = (Shelved){0};
    }
    world_caches = found;
}

void world_enter(World world) {
    if (world == current_world) return;
    exchange_caches(world);
    current_world = world;
}

World world_advance(void) {
    world_enter(latest_world);
    return current_world = ++latest_world;
}

void run_in_world(World world, void (*work)(void *context), void *context) {
    const World outer = current_world;
    const Fence fence = fence_open(true);
    Handler handler;
    volatile bool has_raised = true;
    if (TRY(&handler)) {
        world_enter(world);
        work(context);
        await_all();
        handler_pop(&handler);
        has_raised = false;
    }
    // With no code running, nothing holds an older world.
    world_enter(current_call_link ? outer : latest_world);
    fence_close(fence);
    if (has_raised) raise_again();
}

void doubt_dispatch(void) {
    world_caches.stamp = ++last_number;
    for (size_t i = 0; i < SHELF_LENGTH; i++) shelf[i].caches.stamp = ++last_number;
}

void retire_broadcasts(void) {
    Table choices = world_caches.choices;
    world_caches = empty_caches();
    world_caches.choices = choices;
    memset(shelf, 0, sizeof shelf);
}

void invalidate_compiled_code(void) {
    forget_reliances();
    world_caches = empty_caches();
    memset(shelf, 0, sizeof shelf);
}
