// Tells inference which calls of the driver keep none of the arrays that they are given.
#pragma once

void define_driver_escapes(void);
