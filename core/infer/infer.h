#pragma once

#include "core/ir/ir.h"

Type *infer_return_type(Value *callee, TypeList arguments);
