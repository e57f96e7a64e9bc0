// The types and modules that must exist before any code of the language can run.
#pragma once

void bootstrap(void);
