// Makes the prelude's names known to Base. Nothing is evaluated until it is used.
#pragma once

void prelude_initialize(void);
