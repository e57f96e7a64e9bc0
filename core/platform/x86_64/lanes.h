// core/platform/lanes.h, with AVX2.
#pragma once

#include <immintrin.h>

typedef __m256i Lanes;

INLINED Lanes lanes_padded(const char *address, int64_t bytes, Lanes padding) {
    Lanes is_present = _mm256_cmpgt_epi32(_mm256_set1_epi32((int32_t)(bytes / 4)),
                                          _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    return _mm256_blendv_epi8(padding, _mm256_maskload_epi32((const int *)address, is_present),
                              is_present);
}

INLINED Lanes lanes_above(Lanes lanes, int64_t bytes) {
    if (bytes == 16) return _mm256_permute2x128_si256(lanes, lanes, 1);
    return bytes == 8 ? _mm256_srli_si256(lanes, 8) : _mm256_srli_si256(lanes, 4);
}

// As in floats.jl: the sign of the difference chooses, unless one is a NaN.
#define FLOAT_EXTREMES(type, Vector, suffix)                                                       \
    INLINED Lanes choose_##type(Vector left, Vector right, Vector if_above, Vector if_below) {     \
        Vector difference = left - right;                                                          \
        return (Lanes)_mm256_blendv_##suffix(                                                      \
            _mm256_blendv_##suffix(if_above, if_below, difference), difference,                    \
            _mm256_cmp_##suffix(left, right, _CMP_UNORD_Q));                                       \
    }                                                                                              \
    INLINED Lanes max_##type(Lanes left, Lanes right) {                                            \
        return choose_##type((Vector)left, (Vector)right, (Vector)left, (Vector)right);            \
    }                                                                                              \
    INLINED Lanes min_##type(Lanes left, Lanes right) {                                            \
        return choose_##type((Vector)left, (Vector)right, (Vector)right, (Vector)left);            \
    }
FLOAT_EXTREMES(float64, __m256d, pd)
FLOAT_EXTREMES(float32, __m256, ps)

INLINED Lanes max_int64(Lanes left, Lanes right) {
    return _mm256_blendv_epi8(left, right, _mm256_cmpgt_epi64(right, left));
}

INLINED Lanes min_int64(Lanes left, Lanes right) {
    return _mm256_blendv_epi8(left, right, _mm256_cmpgt_epi64(left, right));
}
