// `@schedule options ex` runs the loops of `ex` as it is told.
#pragma once

void schedule_install(void);
