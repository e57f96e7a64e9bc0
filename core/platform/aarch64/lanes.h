// core/platform/lanes.h, with NEON.
#pragma once

#include <arm_neon.h>
#include <string.h>

typedef int64x2_t Lanes;

INLINED Lanes lanes_padded(const char *address, int64_t bytes, Lanes padding) {
    if (bytes >= (int64_t)sizeof padding) memcpy(&padding, address, sizeof padding);
    else memcpy(&padding, address, (size_t)bytes);
    return padding;
}

INLINED Lanes lanes_above(Lanes lanes, int64_t bytes) {
    int32x4_t parts = (int32x4_t)lanes;
    return (Lanes)(bytes == 8 ? vextq_s32(parts, parts, 2) : vextq_s32(parts, parts, 1));
}

// FMAX and FMIN pass a NaN on, and put -0.0 below 0.0.
#define FLOAT_EXTREME(name, type, Vector, suffix)                                                  \
    INLINED Lanes name##_##type(Lanes left, Lanes right) {                                         \
        return (Lanes)v##name##q_##suffix((Vector)left, (Vector)right);                            \
    }
FLOAT_EXTREME(max, float64, float64x2_t, f64)
FLOAT_EXTREME(min, float64, float64x2_t, f64)
FLOAT_EXTREME(max, float32, float32x4_t, f32)
FLOAT_EXTREME(min, float32, float32x4_t, f32)

INLINED Lanes max_int64(Lanes left, Lanes right) {
    return vbslq_s64(vcgtq_s64(right, left), right, left);
}

INLINED Lanes min_int64(Lanes left, Lanes right) {
    return vbslq_s64(vcgtq_s64(left, right), right, left);
}
