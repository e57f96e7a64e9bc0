#include "core/object/nursery.h"

#include "core/object/module.h"
#include "core/object/pending.h"
#include "core/object/types/layout.h"

enum {
    MOST_YOUNG = 512,
    LONGEST_TRACE = 1000, // in objects. Past it, all arrays are taken to be reachable
    STEP_BITS = 3,        // sizes are rounded up to one of 8 for each doubling
    PRECEDENTS = 128,
    SPARES_TRIED = 8, // for one of the very type and size
    SMALLEST_BLOCK = 16,
    LARGEST_TINY_BLOCK = 1024,
    SIZE_CLASSES = 64 << STEP_BITS,
};

struct Nursery nursery = {.large_length = 1 << 14};
struct Pending pending;

typedef struct {
    Array *array;
    Tick birth;
} Young;

static Young *young; // oldest first, where the collector does not look
static Array *spares[SIZE_CLASSES];

static void drop_spares(void) { memset((void *)spares, 0, sizeof spares); }

static void drop_collected(void) {
    size_t kept = 0;
    for (size_t i = 0; i < nursery.young_count; i++)
        if (survives_collection(young[i].array)) young[kept++] = young[i];
    nursery.young_count = kept;
}

typedef struct {
    size_t number, bytes;
} SizeClass;

static SizeClass size_class(size_t bytes) {
    size_t last = (bytes < SMALLEST_BLOCK ? SMALLEST_BLOCK : bytes) - 1;
    size_t shift = 63 - (size_t)__builtin_clzll(last) - STEP_BITS, steps = last >> shift;
    return (SizeClass){(shift << STEP_BITS) + steps, (steps + 1) << shift};
}

static bool is_plain_element(Type *element) {
    const Layout *layout = layout_of(element);
    return layout->is_bits || !layout_has_pointers(layout);
}

static bool has_size(const Array *array, const Type *type, const int64_t *size, size_t rank) {
    if (array->header.type != type) return false;
    while (rank--)
        if (array->size[rank] != size[rank]) return false;
    return true;
}

static Array *pop_spare(Array **link) {
    Array *spare = *link;
    *link = spare->next_spare;
    spare->next_spare = NULL;
    spare->is_shared = false;
    nursery.reused++;
    return spare;
}

// Compiled code takes a header never to change, so one is used again only as it is.
static Array *take_spare(Type *type, const int64_t *size, size_t bytes) {
    SizeClass class = size_class(bytes);
    Array *array = spares[class.number] ? pop_spare(&spares[class.number]) : NULL;
    nursery.fresh += !array;
    if (!array || !has_size(array, type, size, array_type_rank(type)))
        array =
            array_over(type, size, array ? array->storage : allocate_plain_storage(class.bytes));
    array->size_class = (uint16_t)class.number;
    return array;
}

static void start_nursery(void) {
    young = allocate_bytes(MOST_YOUNG * sizeof(Young));
    watch_collections(drop_spares, drop_collected);
}

Array *array_from_spares(Type *type, const int64_t *size) {
    if (!young) start_nursery();
    return take_spare(type, size, storage_bytes(type, size));
}

void array_give_back(Array *array) {
    Array **first = &spares[array->size_class];
    array->next_spare = *first;
    *first = array;
}

static void promote_older_half(void) {
    enum { HALF = MOST_YOUNG / 2 };
    for (size_t i = 0; i < HALF; i++) young[i].array->is_young = false;
    memcpy(young, young + HALF, HALF * sizeof(Young));
    nursery.young_count = HALF;
}

static inline Array *adopt(Array *array, size_t rank) {
    count_new_array(array, rank);
    if (nursery.young_count == MOST_YOUNG) promote_older_half();
    young[nursery.young_count++] = (Young){array, nursery.clock};
    Tick step = array->end - array->storage <= LARGEST_TINY_BLOCK ? 1 : ROUND_STEP;
    nursery.clock += array->length >= nursery.large_length ? LARGE_STEP : step;
    array->is_young = true;
    return array;
}

// An array that was made lately. Its type and rank are known to agree.
typedef struct {
    const Type *type;
    uint32_t rank, size_class;
} Precedent;

// With 0 for the first extent, it is the latest of any size.
static Precedent *precedent_for(const Type *type, int64_t first_extent) {
    static Precedent precedents[PRECEDENTS];
    return &precedents[((uintptr_t)type / 16 + (size_t)first_extent) % PRECEDENTS];
}

Array *array_new_young(Type *type, const int64_t *size) {
    size_t bytes = storage_bytes(type, size);
    if (!bytes || !is_plain_element(type->parameters.items[0])) return array_new(type, size);
    if (!young) start_nursery();
    Array *array = take_spare(type, size, bytes);
    size_t rank = array_rank(array);
    *precedent_for(type, 0) = *precedent_for(type, rank ? size[0] : 0) =
        (Precedent){type, (uint32_t)rank, array->size_class};
    return adopt(array, rank);
}

// The link to a spare that is like the precedent and has that size, or NULL.
static inline Array **find_spare(const Precedent *precedent, const Type *type, const int64_t *size,
                                 size_t rank, int tries) {
    if (precedent->type != type || precedent->rank != rank) return NULL;
    Array **link = &spares[precedent->size_class];
    for (int tried = 0; *link && tried < tries; tried++, link = &(*link)->next_spare)
        if (has_size(*link, type, size, rank)) return link;
    return NULL;
}

// The processor can follow a guess by the type alone before it has worked out the size.
Array *array_like_spare(const Type *type, const int64_t *size, size_t rank) {
    Array **link = find_spare(precedent_for(type, 0), type, size, rank, 1);
    if (!link)
        link = find_spare(precedent_for(type, rank ? size[0] : 0), type, size, rank, SPARES_TRIED);
    return link ? adopt(pop_spare(link), rank) : NULL;
}

bool type_is_bit_array(const Type *type) {
    static Name name;
    if (!name) name = intern("BitArray");
    return type->family->name == name && type->family->module == base_module;
}

// It is NULL in one that is dead.
static Array **chunks_of(const Value *bit_array) { return value_data(bit_array); }

Value *bit_array_allocate(Type *type, Array *chunks) {
    Value *wrapper = chunks->wrapper;
    if (wrapper && wrapper->type == type && !*chunks_of(wrapper)) {
        program_bytes += counted_object(sizeof(Value) + layout_of(type)->data_size);
        return wrapper;
    }
    wrapper = value_allocate(type);
    if (chunks->is_young) chunks->wrapper = wrapper;
    return wrapper;
}

// One that has other chunks by now may be alive, and work in the queue may still read its size.
static void release_wrapper(Array *array) {
    if (*chunks_of(array->wrapper) == array && !pending.has_work) *chunks_of(array->wrapper) = NULL;
    else array->wrapper = NULL;
}

bool promotes_fields(const Type *type) {
    return type->family->is_mutable && !type_is_bit_array(type);
}

static bool is_looked_into(const Type *type) {
    return !type->family->is_opaque && !promotes_fields(type);
}

bool may_lead_to_young(Type *type) {
    const Layout *layout = layout_of(type);
    if (!layout_has_pointers(layout)) return false;
    if (layout->storage != STORED_AS_POINTER) {
        EACH (part, layout->parts)
            if (may_lead_to_young(part.type)) return true;
        return false;
    }
    if (!type->is_concrete) return true;
    if (type_is_array(type)) return is_plain_element(type->parameters.items[0]);
    return is_looked_into(type) && layout->data_has_pointers;
}

typedef struct {
    bool promotes; // or else marks
    size_t budget;
} Trace;

static uint32_t sweep_number;

static void trace_fields(Trace *trace, const Value *value);

static inline void trace_value(Trace *trace, const Value *value) {
    if (!value) return;
    if (!type_is_array(value->type)) {
        trace_fields(trace, value);
        return;
    }
    Array *array = ((Array *)value)->owner ? ((Array *)value)->owner : (Array *)value;
    if (trace->promotes) array->is_young = false;
    else array->reached_in = sweep_number;
}

static void trace_fields(Trace *trace, const Value *value) {
    if (!trace->budget || !is_looked_into(value->type)) return;
    const Layout *layout = layout_of(value->type);
    if (!layout->data_has_pointers) return;
    trace->budget--;
    const char *data = value_data(value);
    EACH (offset, layout->pointer_offsets) trace_value(trace, *(Value *const *)(data + offset));
}

void promote_since(Tick start) {
    while (nursery.young_count && young[nursery.young_count - 1].birth >= start)
        young[--nursery.young_count].array->is_young = false;
}

void promote_reachable(const Value *value) {
    Trace trace = {true, LONGEST_TRACE};
    trace_value(&trace, value);
    if (!trace.budget) promote_since(0);
}

static void release(Array *array) {
    array->is_young = false;
    if (array->wrapper) release_wrapper(array);
    if (!pending.has_work || !pending.takes_over(array)) array_give_back(array);
}

void sweep_arrays(Tick start, Value *const *live, size_t count) {
    if (!nursery.young_count || young[nursery.young_count - 1].birth < start) return;
    Trace trace = {false, LONGEST_TRACE};
    sweep_number++;
    for (size_t i = 0; i < count; i++) trace_value(&trace, live[i]);
    if (!trace.budget) promote_since(start);
    size_t kept = nursery.young_count;
    while (kept && young[kept - 1].birth >= start) kept--;
    for (size_t i = kept; i < nursery.young_count; i++) {
        Array *array = young[i].array;
        if (array->is_young && array->reached_in != sweep_number) release(array);
        if (array->is_young) young[kept++] = (Young){array, young[i].birth};
    }
    nursery.young_count = kept;
}

void sweep_round(Tick start, Value *const *live, size_t count, Tick round_start) {
    sweep_arrays(start, live, count);
    if (pending.latest >= round_start) await_all();
}
