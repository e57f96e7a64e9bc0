// `@schedule options ex` runs the loops of `ex` as it is told.
#pragma once

#include "core/syntax/ast.h"

void schedule_install(void);
// `@command @schedule options ex` => `@schedule options @command ex`. NULL for any other call.
Ast *schedule_moved_outside(const Ast *call);
bool is_scheduled_on_device(void);
