// Products of large float matrices, by OpenBLAS. It is loaded on first use, so that a program
// without one does not pay for it at start-up.
//
// OpenBLAS rounds differently for each number of its own threads. So it gets none, and ours share
// blocks of the result that depend only on the sizes.
#include "core/broadcast/run/box.h"
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/options.h"
#include "core/object/pending.h"
#include "core/platform/system.h"
#include "core/support/thread_pool.h"

#include <dlfcn.h>
#include <stdlib.h>

// From cblas.h.
enum { COLUMN_MAJOR = 102, AS_STORED = 111, TRANSPOSED = 112 };
#define GEMM(T) void(int, int, int, int, int, int, T, const T *, int, const T *, int, T, T *, int)
#define GEMV(T) void(int, int, int, int, T, const T *, int, const T *, int, T, T *, int)

// From OpenBLAS's memory.c. Each running call holds a buffer, and every build has this many.
enum { BUFFER_BYTES = 129 << 20, MOST_BUFFERS = 50, LIBRARY_BYTES = 48 << 20 };

enum {
    SMALLEST_SHARED_BLOCK = 1 << 19, // in multiplications
    LONGEST_UNCUT_SIDE = 48,
    KEPT_SIDE = 160,    // times the square root of the number of blocks
    SIDE_MULTIPLE = 16, // keeps vectors whole
};

static struct {
    void *library;
    __typeof__(GEMM(double)) *multiply_doubles;
    __typeof__(GEMM(float)) *multiply_floats;
    __typeof__(GEMV(double)) *apply_doubles;
    __typeof__(GEMV(float)) *apply_floats;
    void *(*take_buffer)(int);
    void (*return_buffer)(void *);
} blas;

static int chosen_threads = MOST_BUFFERS; // by `BLAS.set_num_threads`

static noreturn void raise_lack_of_room(void) {
    raise_message("ErrorException",
                  "OpenBLAS needs %d MiB to multiply large matrices, which the limit on memory "
                  "(ulimit -v or -d) does not leave",
                  (LIBRARY_BYTES + BUFFER_BYTES) >> 20);
}

static void *find_routine(void *library, const char *name) {
    void *routine = library ? dlsym(library, name) : NULL;
    if (!routine)
        raise_message("ErrorException", "large matrices and factorizations need OpenBLAS: %s",
                      dlerror());
    return routine;
}

// It starts its threads as it is loaded, unless the environment says otherwise.
static void *open_without_threads(void) {
    static const char variable[] = "OPENBLAS_NUM_THREADS";
    const char *setting = getenv(variable) ? format("%s", getenv(variable)) : NULL;
    setenv(variable, "1", true);
    void *library = open_library("openblas", 0, RTLD_LAZY);
    if (setting) setenv(variable, setting, true);
    else unsetenv(variable);
    return library;
}

static void load_library(void) {
    if (blas.multiply_doubles) return;
    if (!memory_has_room(LIBRARY_BYTES + BUFFER_BYTES)) raise_lack_of_room();
    void *library = blas.library = open_without_threads();
    ((void (*)(int))find_routine(library, "openblas_set_num_threads"))(1);
    blas.take_buffer = find_routine(library, "blas_memory_alloc");
    blas.return_buffer = find_routine(library, "blas_memory_free");
    blas.apply_floats = find_routine(library, "cblas_sgemv");
    blas.apply_doubles = find_routine(library, "cblas_dgemv");
    blas.multiply_floats = find_routine(library, "cblas_sgemm");
    blas.multiply_doubles = find_routine(library, "cblas_dgemm");
}

// Gives how many threads have one. OpenBLAS keeps a buffer once it has made it, but tries for ever
// to make one that does not fit. A further thread must leave the program as much as it takes.
static int reserve_buffers(int threads) {
    static int made;
    while (made < threads && memory_has_room((size_t)BUFFER_BYTES * (made ? 2 : 1))) {
        void *held[MOST_BUFFERS];
        made++;
        for (int i = 0; i < made; i++) held[i] = blas.take_buffer(0);
        for (int i = 0; i < made; i++) blas.return_buffer(held[i]);
        memory_fit_heap();
    }
    if (!made) raise_lack_of_room();
    return (int)smaller(made, threads);
}

void *blas_routine(const char *name) {
    load_library();
    reserve_buffers(1);
    return find_routine(blas.library, name);
}

// A matrix as the product sees it.
typedef struct {
    char *data;
    int rows, columns, stride, operation;
} Factor;

typedef struct {
    Factor c, a, b;
    size_t element_size;
    int64_t height, width; // of a block of `c`
    _Atomic int64_t next;
} Product;

static Factor expect_factor(Value *argument, Type *element, bool transposed) {
    const Array *matrix = expect_array(expect_type_of(argument, type_array(element, 2)));
    await_array(matrix);
    if (matrix->length == 0 || matrix->size[0] > INT32_MAX || matrix->size[1] > INT32_MAX)
        raise_message("ArgumentError", "BLAS takes from 1 to %d rows and columns", INT32_MAX);
    return (Factor){matrix->data, (int)matrix->size[transposed], (int)matrix->size[!transposed],
                    (int)matrix->size[0], transposed ? TRANSPOSED : AS_STORED};
}

static int64_t block_count(const Product *product) {
    return pieces(product->c.rows, product->height) * pieces(product->c.columns, product->width);
}

// Each block packs its part of both factors again, so the more there are, the larger they stay.
static void cut_into_blocks(Product *product) {
    product->height = product->c.rows;
    product->width = product->c.columns;
    while (product->height * product->width > 2 * SMALLEST_SHARED_BLOCK / product->a.columns) {
        int64_t *side = product->height > product->width ? &product->height : &product->width;
        int64_t count = block_count(product), kept = count > 1 ? KEPT_SIDE : LONGEST_UNCUT_SIDE;
        if (*side * *side <= count * kept * kept) return;
        *side = pieces(*side, (int64_t)2 * SIDE_MULTIPLE) * SIDE_MULTIPLE;
    }
}

static void *address_in(const Product *product, Factor factor, int64_t row, int64_t column) {
    int64_t index =
        factor.operation == AS_STORED ? row + column * factor.stride : column + row * factor.stride;
    return factor.data + (size_t)index * product->element_size;
}

// A product of matrices would spend most of its time packing the one that it reads only once.
static void apply_to_vector(const Product *product, Factor matrix, const void *vector,
                            void *result) {
    bool is_stored = matrix.operation == AS_STORED;
    int rows = is_stored ? matrix.rows : matrix.columns;
    int columns = is_stored ? matrix.columns : matrix.rows;
    // Told to scale the result by zero, some versions keep a NaN that lay in its memory.
    memset(result, 0, (size_t)matrix.rows * product->element_size);
    if (product->element_size == sizeof(double))
        blas.apply_doubles(COLUMN_MAJOR, matrix.operation, rows, columns, 1, (void *)matrix.data,
                           matrix.stride, vector, 1, 1, result, 1);
    else
        blas.apply_floats(COLUMN_MAJOR, matrix.operation, rows, columns, 1, (void *)matrix.data,
                          matrix.stride, vector, 1, 1, result, 1);
}

static void multiply_block(const Product *product, int64_t number) {
    Factor a = product->a, b = product->b, c = product->c;
    int64_t down = pieces(c.rows, product->height);
    assert(down > 0);
    int64_t row = number % down * product->height, column = number / down * product->width;
    int rows = (int)smaller(product->height, c.rows - row);
    int columns = (int)smaller(product->width, c.columns - column);
    void *left = address_in(product, a, row, 0), *right = address_in(product, b, 0, column);
    void *block = address_in(product, c, row, column);
    int flipped = b.operation == AS_STORED ? TRANSPOSED : AS_STORED;
    if (c.columns == 1)
        apply_to_vector(product, (Factor){left, rows, a.columns, a.stride, a.operation}, right,
                        block);
    else if (c.rows == 1)
        apply_to_vector(product, (Factor){right, columns, b.rows, b.stride, flipped}, left, block);
    else if (product->element_size == sizeof(double))
        blas.multiply_doubles(COLUMN_MAJOR, a.operation, b.operation, rows, columns, a.columns, 1,
                              left, a.stride, right, b.stride, 0, block, c.stride);
    else
        blas.multiply_floats(COLUMN_MAJOR, a.operation, b.operation, rows, columns, a.columns, 1,
                             left, a.stride, right, b.stride, 0, block, c.stride);
}

static void take_blocks(void *context, int thread) {
    (void)thread;
    Product *product = context;
    int64_t count = block_count(product);
    for (int64_t number; !interrupt_is_requested() && (number = product->next++) < count;)
        multiply_block(product, number);
}

static int most_threads(void) { return (int)smaller(chosen_threads, options.threads); }

static void multiply(Product *product) {
    load_library();
    cut_into_blocks(product);
    int threads =
        reserve_buffers(pool_threads_for((int)smaller(block_count(product), most_threads())));
    if (threads > 1) pool_run(threads, take_blocks, product);
    else take_blocks(product, 0);
    check_stack();
    // An interrupt that may not raise here has still stopped the threads.
    for (int64_t number = product->next; number < block_count(product); number++)
        multiply_block(product, number);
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
    multiply(&(Product){.c = c, .a = a, .b = b, .element_size = element->family->bytes});
    return nothing_value;
}

BUILTIN(blas_threads) { return box_int(most_threads()); }

// blas_limit_threads(count). With less than 1, there is no limit but the session's.
BUILTIN(blas_limit_threads) {
    int64_t limit = expect_int(arguments[0]);
    chosen_threads = limit < 1 ? MOST_BUFFERS : (int)smaller(limit, MOST_BUFFERS);
    return nothing_value;
}

void blas_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"blas_multiply!", blas_multiply, 5, 5, BUILTIN_DISCREET},
        {"blas_threads", blas_threads, 0, 0, BUILTIN_EFFECTFUL},
        {"blas_limit_threads", blas_limit_threads, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
