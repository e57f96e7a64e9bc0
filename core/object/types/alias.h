#pragma once

#include "core/object/types/type.h"

// A data type of a program or a package as its alias spells it, or NULL. That is only for showing.
Type *type_by_alias(Type *type);
