// Factorizations, by the LAPACK that OpenBLAS holds.
//
//     lapack_run!(:lu, "", m, n, 0, A, pivots)   =>   dgetrf_(&m, &n, A, &m, pivots, &info)
//
// Each task spells out its routine's arguments. The length of every array is checked against that,
// so no call can make LAPACK leave one.
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/module.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

// An argument is one of these, with `+` before it if only the complex routine has it, and `-` if
// only the real one does:
//
//     'N       that flag                 ?   the caller's next flag
//     m n r    the caller's sizes        k l the lesser and the greater of m and n
//     T:mn     the caller's next array, of m×n elements. R is for real ones, and I for Int32
//     t:2n     the same for scratch space, which starts as zeros
//     t?       scratch space and its length, for which the routine is asked
typedef struct {
    const char *name, *real_routine, *complex_routine, *arguments;
} Task;

#define UNUSED_BOUNDS "r:1 r:1 i:1 i:1 r:1 i:1"

static const Task tasks[] = {
    {"lu", "getrf", "getrf", "m n T:mn m I:k"},
    {"cholesky", "potrf", "potrf", "? n T:nn n"},
    {"substitute", "trtrs", "trtrs", "? ? ? n r T:nn n T:nr n"},
    {"qr", "geqrt", "geqrt", "m n r T:mn m T:rk r t:rn"},
    {"pivoted_qr", "geqp3", "geqp3", "m n T:mn m I:n T:k t? +r:2n"},
    {"reflect", "ormqr", "unmqr", "'L ? m r k T:mn m T:k T:mr m t?"},
    {"least_squares", "gelsy", "gelsy", "m n r T:mn m T:lr l I:n R:1 i:1 t? +r:2n"},
    {"hermitian_values", "syevr", "heevr",
     "'N 'A ? n T:nn n " UNUSED_BOUNDS " R:n T:1 1 i:2n t? +r? i?"},
    {"hermitian_vectors", "syevr", "heevr",
     "'V 'A ? n T:nn n " UNUSED_BOUNDS " R:n T:nn n i:2n t? +r? i?"},
    {"tridiagonal_values", "stegr", "stegr",
     "'N 'A n R:n R:n " UNUSED_BOUNDS " R:n T:1 1 i:2n r? i?"},
    {"tridiagonal_vectors", "stegr", "stegr",
     "'V 'A n R:n R:n " UNUSED_BOUNDS " R:n T:nn n i:2n r? i?"},
    {"general_values", "geev", "geev", "'N 'N n T:nn n T:n -T:n t:1 1 T:1 1 t? +r:2n"},
    {"general_vectors", "geev", "geev", "'N 'V n T:nn n T:n -T:n t:1 1 T:nn n t? +r:2n"},
    {"schur", "gees", "gees", "'V 'N i:1 n T:nn n i:1 T:n -T:n T:nn n t? +r:n i:n"},
    {"definite_pencil", "sygvd", "hegvd", "1 ? 'U n T:nn n T:nn n R:n t? +r? i?"},
    {"general_pencil", "ggev", "ggev", "'N ? n T:nn n T:nn n T:n -T:n T:n t:1 1 T:nn n t? +r:8n"},
    {"singular_values", "gesdd", "gesdd", "'N m n T:mn m R:k t:1 1 t:1 1 t? +r:7k i:8k"},
    {"thin_svd", "gesdd", "gesdd", "'S m n T:mn m R:k T:mk m T:kn k t? +r:10kl i:8k"},
    {"full_svd", "gesdd", "gesdd", "'A m n T:mn m R:k T:mm m T:nn n t? +r:10kl i:8k"},
};

enum { MOST_ARGUMENTS = 32, MOST_WORKSPACES = 3 };

typedef struct {
    size_t position; // among the pointers, just before its length
    char kind;
} Workspace;

typedef struct {
    Type *element, *real;
    int32_t m, n, r;
    const char *flags;
    Value **arrays, **arrays_end;

    void *pointers[MOST_ARGUMENTS];
    size_t count, flag_count;
    Workspace workspaces[MOST_WORKSPACES];
    size_t workspace_count;
} Call;

static noreturn void raise_misuse(void) {
    raise_message("ArgumentError", "these are not the arguments of that task of LAPACK's");
}

static int32_t checked_size(double size) {
    if (size < 0 || size > INT32_MAX)
        raise_message("ArgumentError", "this matrix is too large for LAPACK's 32-bit sizes");
    return (int32_t)size;
}

static int32_t size_named(const Call *call, char letter) {
    switch (letter) {
    case 'm': return call->m;
    case 'n': return call->n;
    case 'r': return call->r;
    case 'k': return call->m < call->n ? call->m : call->n;
    case 'l': return call->m < call->n ? call->n : call->m;
    default: return 1;
    }
}

// Of a word such as "10kl".
static size_t length_named(const Call *call, const char *word) {
    char *letters = (char *)word;
    double length = isdigit(*word) ? (double)strtol(word, &letters, 10) : 1;
    for (; *letters; letters++) length *= size_named(call, *letters);
    return (size_t)checked_size(length);
}

static Type *type_named(const Call *call, char kind) {
    return tolower(kind) == 't' ? call->element : tolower(kind) == 'r' ? call->real : types.int32;
}

static void *new_scratch(const Call *call, char kind, size_t length) {
    size_t part = kind == 'i' ? sizeof(int32_t) : call->real->family->bytes;
    size_t bytes = (length + 1) * part * (kind == 't' && call->element != call->real ? 2 : 1);
    return memset(allocate_bytes(bytes), 0, bytes);
}

static void *next_array(Call *call, char kind, size_t length) {
    if (call->arrays == call->arrays_end) raise_misuse();
    const Array *array = expect_array(*call->arrays++);
    if (array_element_type(array) != type_named(call, kind) || (size_t)array->length != length)
        raise_misuse();
    return array->data;
}

static void add_pointer(Call *call, void *pointer) { call->pointers[call->count++] = pointer; }

static void add_integer(Call *call, int32_t value) {
    add_pointer(call, duplicate(&value, sizeof value));
}

static void add_flag(Call *call, const char *flag) {
    if (!*flag) raise_misuse();
    add_pointer(call, duplicate(flag, 1));
    call->flag_count++;
}

static void add_argument(Call *call, const char *word) {
    if (*word == '\'') {
        add_flag(call, word + 1);
    } else if (*word == '?') {
        add_flag(call, call->flags++);
    } else if (word[1] == ':') {
        size_t length = length_named(call, word + 2);
        add_pointer(call, isupper(*word) ? next_array(call, *word, length)
                                         : new_scratch(call, *word, length));
    } else if (word[1] == '?') {
        call->workspaces[call->workspace_count++] = (Workspace){call->count, *word};
        add_pointer(call, new_scratch(call, *word, 1));
        add_integer(call, -1); // which asks for the length
    } else {
        add_integer(call, size_named(call, *word));
    }
}

static void add_arguments(Call *call, const Task *task) {
    char lacking = call->element == call->real ? '+' : '-';
    char *words = (char *)format("%s", task->arguments);
    for (const char *word; (word = strsep(&words, " "));)
        if (*word != lacking) add_argument(call, word + (*word == '+' || *word == '-'));
}

#define EIGHT_POINTERS void *, void *, void *, void *, void *, void *, void *, void *
#define EIGHT_FROM(p) (p)[0], (p)[1], (p)[2], (p)[3], (p)[4], (p)[5], (p)[6], (p)[7]
typedef void Routine(EIGHT_POINTERS, EIGHT_POINTERS, EIGHT_POINTERS, EIGHT_POINTERS);

// Fortran takes the length of each flag after all else, and a routine ignores what follows that.
static int32_t run(Call *call, Routine *routine) {
    int32_t info = 0;
    void **p = call->pointers;
    p[call->count] = &info;
    for (size_t i = 1; i <= call->flag_count; i++) p[call->count + i] = (void *)1;
    routine(EIGHT_FROM(p), EIGHT_FROM(p + 8), EIGHT_FROM(p + 16), EIGHT_FROM(p + 24));
    p[call->count] = NULL;
    if (info < 0) raise_misuse();
    return info;
}

// A length that comes as a Float32 may have been rounded down.
static double asked_length(const Call *call, Workspace workspace) {
    const void *answer = call->pointers[workspace.position];
    if (workspace.kind == 'i') return *(const int32_t *)answer;
    return call->real == types.float64 ? *(const double *)answer
                                       : nextafterf(*(const float *)answer, INFINITY);
}

static void make_workspaces(Call *call, Routine *routine) {
    run(call, routine);
    for (size_t i = 0; i < call->workspace_count; i++) {
        Workspace workspace = call->workspaces[i];
        int32_t length = checked_size(fmax(asked_length(call, workspace), 1));
        call->pointers[workspace.position] = new_scratch(call, workspace.kind, (size_t)length);
        *(int32_t *)call->pointers[workspace.position + 1] = length;
    }
}

static Routine *routine_for(const Call *call, const Task *task) {
    bool is_real = call->element == call->real;
    char letter = (is_real ? "ds" : "zc")[call->real == types.float32];
    return blas_routine(
        format("%c%s_", letter, is_real ? task->real_routine : task->complex_routine));
}

static const Task *task_named(Name name) {
    for (size_t i = 0; i < COUNT(tasks); i++)
        if (strcmp(tasks[i].name, name) == 0) return &tasks[i];
    raise_misuse();
}

static Type *real_type_of(Type *element) {
    bool is_complex =
        element->kind == TYPE_DATA && element->family == type_family((Type *)base_value("Complex"));
    Type *real = is_complex ? element->parameters.items[0] : element;
    if (real != types.float32 && real != types.float64) raise_misuse();
    return real;
}

// lapack_run!(task, flags, m, n, r, arrays...) gives `info`. The first array's elements choose the
// routine. An empty matrix leaves nothing to do.
BUILTIN(builtin_lapack) {
    const Task *task = task_named(expect_symbol(arguments[0]));
    Type *element = array_element_type(expect_array(arguments[5]));
    Call call = {.element = element,
                 .real = real_type_of(element),
                 .m = checked_size((double)expect_int(arguments[2])),
                 .n = checked_size((double)expect_int(arguments[3])),
                 .r = checked_size((double)expect_int(arguments[4])),
                 .flags = expect_c_string(arguments[1]),
                 .arrays = arguments + 5,
                 .arrays_end = arguments + count};
    if (!call.m || !call.n) return box_int(0);
    add_arguments(&call, task);
    Routine *routine = routine_for(&call, task);
    if (call.workspace_count) make_workspaces(&call, routine);
    return box_int(run(&call, routine));
}

void lapack_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"lapack_run!", builtin_lapack, 6, ANY_COUNT, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
