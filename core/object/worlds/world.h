// World age: which definitions the running code sees.
//
// Each definition makes a new world. A top-level statement starts in the latest, and calls stay in
// the world of their caller, so a function never sees what is defined while it runs. That is what
// lets compiled code rely on dispatch, and makes the tiers agree.
#pragma once

#include "core/support/table.h"

// What the prelude defines is in world 0, however late it loads.
typedef uint64_t World;

extern World current_world, latest_world;

// All that has been worked out from the definitions of the current world. The latest world hands
// its own on to the next, for as long as no definition makes it wrong.
typedef struct {
    Table choices;    // of dispatch
    uint64_t stamp;   // of the choices that are still right
    uint64_t epoch;   // of the inferred and compiled code that is still right
    Map trees, terms; // of broadcasts, by type. A copy's tree goes by the term that it reads
} WorldCaches;

extern WorldCaches world_caches;

// Moves to a new latest world, for a definition to be made in.
World world_advance(void);
void world_enter(World world);
// Runs the work in a world, and comes back to this one however that ends.
void run_in_world(World world, void (*work)(void *context), void *context);

// Has dispatch confirm each of its choices before it uses that again.
void doubt_dispatch(void);
// Drops all that was worked out for broadcasts, and each hot loop.
void retire_broadcasts(void);
// Drops every instance of every world, and so all that was inferred or compiled.
void invalidate_compiled_code(void);
