// Products of large float matrices, by OpenBLAS. It is loaded on first use, so that a program
// without one does not pay for it at start-up.
#include "core/library/library.h"
#include "core/runtime/builtin.h"
#include "core/runtime/error.h"

#include <dlfcn.h>

// From cblas.h.
enum { COLUMN_MAJOR = 102, AS_STORED = 111, TRANSPOSED = 112 };
#define GEMM(T)                                                                                    \
    void (*)(int, int, int, int, int, int, T, const T *, int, const T *, int, T, T *, int)

static void *find_routine(const char *name) {
    static void *library;
    if (!library) library = dlopen("libopenblas.so.0", RTLD_LAZY);
    void *routine = library ? dlsym(library, name) : NULL;
    if (!routine) raise_message("ErrorException", "large matrices need OpenBLAS: %s", dlerror());
    return routine;
}

// A matrix as the product sees it.
typedef struct {
    const void *data;
    int rows, columns, stride, operation;
} Factor;

static Factor expect_factor(Value *argument, Type *element, bool transposed) {
    const Array *matrix = expect_array(expect_type_of(argument, type_array(element, 2)));
    if (matrix->length == 0 || matrix->size[0] > INT32_MAX || matrix->size[1] > INT32_MAX)
        raise_message("ArgumentError", "BLAS takes from 1 to %d rows and columns", INT32_MAX);
    return (Factor){matrix->data, (int)matrix->size[transposed], (int)matrix->size[!transposed],
                    (int)matrix->size[0], transposed ? TRANSPOSED : AS_STORED};
}

// blas_multiply!(C, A, transpose_A, B, transpose_B), all of Float64 or all of Float32.
BUILTIN(blas_multiply) {
    Array *result = expect_array(arguments[0]);
    Type *element = array_element_type(result) == types.float32 ? types.float32 : types.float64;
    Factor c = expect_factor(arguments[0], element, false);
    Factor a = expect_factor(arguments[1], element, expect_bool(arguments[2]));
    Factor b = expect_factor(arguments[3], element, expect_bool(arguments[4]));
    if (a.columns != b.rows || c.rows != a.rows || c.columns != b.columns)
        raise_message("DimensionMismatch", "the sizes of a matrix product do not agree");
    if (element == types.float64)
        ((GEMM(double))find_routine("cblas_dgemm"))(
            COLUMN_MAJOR, a.operation, b.operation, c.rows, c.columns, a.columns, 1, a.data,
            a.stride, b.data, b.stride, 0, (double *)result->data, c.stride);
    else
        ((GEMM(float))find_routine("cblas_sgemm"))(
            COLUMN_MAJOR, a.operation, b.operation, c.rows, c.columns, a.columns, 1, a.data,
            a.stride, b.data, b.stride, 0, (float *)result->data, c.stride);
    return nothing_value;
}

void blas_define_builtins(void) {
    static const BuiltinSpec specs[] = {{"blas_multiply!", blas_multiply, 5, 5, BUILTIN_EFFECTFUL}};
    builtins_define(specs, COUNT(specs));
}
