// The stages of an inspected expression as code for other targets.
#pragma once

#include "backends/llvm/listing.h"
#include "backends/portable/sample.h"
#include "introspect/commands/command.h"

// The platform that `target=` names, or NULL for the host.
const Platform *chosen_device(const Choices *choices);
// Whether the stage's own code is exported. Of a function that holds loops, only those are.
bool stage_is_exported(const Inspection *inspection, const Stage *stage);
// It has an obstacle if the platform cannot take it.
Portable *stage_portable(const Stage *stage, const Platform *platform, Name name);
// The user's innermost code that the obstacle comes from, or nowhere.
Span stage_obstacle_span(const Stage *stage, Obstacle obstacle);

// machine.c
ListingStyle request_style(const Request *request);
void listing_add_machine(Listing *listing, const Stage *stage, MachineLine line);
// A run of lines from one subexpression names it once, and with `debuginfo=:none` never.
void thin_comments(Listing *listing, const Request *request);

// samples.c
// Raises an ArgumentError if the values are not all known.
const Sample *stage_sample(const Stage *stage, const Portable *portable);
// What a host program needs to make the call. docs/targets.md describes it.
json_t *call_json(const Portable *portable, const Sample *sample);

Lister list_c, list_mlir, list_opencl, list_ptx, list_device_llvm;
