#include "core/support/table.h"

#include "core/support/memory.h"

#include <string.h>

static uint64_t nonzero(uint64_t hash) { return hash | UINT64_C(1) << 63; }

static inline TableEntry *find_entry(const Table *table, uint64_t hash, Matches *matches,
                                     const void *key) {
    if (!table->count) return NULL;
    size_t mask = table->capacity - 1;
    for (size_t i = hash & mask; table->entries[i].hash; i = (i + 1) & mask) {
        void *item = table->entries[i].hash == nonzero(hash) ? table->entries[i].item : NULL;
        if (item && matches(item, key)) return &table->entries[i];
    }
    return NULL;
}

void *table_find(const Table *table, uint64_t hash, Matches *matches, const void *key) {
    const TableEntry *entry = find_entry(table, hash, matches, key);
    return entry ? entry->item : NULL;
}

static void place(Table *table, TableEntry entry) {
    size_t mask = table->capacity - 1, i = entry.hash & mask;
    while (table->entries[i].hash) i = (i + 1) & mask;
    table->entries[i] = entry;
    table->count++;
    if (table->is_weak) clear_when_collected(&table->entries[i].item);
}

static void make_room(Table *table) {
    size_t living = 0;
    for (size_t i = 0; i < table->capacity; i++) living += table->entries[i].item != NULL;
    Table roomy = {.capacity = 8, .is_weak = table->is_weak};
    while (roomy.capacity < 3 * living) roomy.capacity *= 2;
    size_t size = roomy.capacity * sizeof(TableEntry);
    roomy.entries = roomy.is_weak ? memset(allocate_bytes(size), 0, size) : allocate(size);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].item) place(&roomy, table->entries[i]);
    *table = roomy;
}

void table_insert(Table *table, uint64_t hash, void *item) {
    if (2 * table->count >= table->capacity) make_room(table);
    place(table, (TableEntry){nonzero(hash), item});
}

// It never changes, so copies of a map share it.
typedef struct {
    const void *key, *value;
} Pair;

static bool pair_matches(const void *pair, const void *key) {
    return ((const Pair *)pair)->key == key;
}

static uint64_t hash_pointer(const void *pointer) { return hash_mix(0, (uintptr_t)pointer); }

void *map_get(const Map *map, const void *key) {
    const TableEntry *entry = find_entry(&map->pairs, hash_pointer(key), pair_matches, key);
    return entry ? (void *)((const Pair *)entry->item)->value : NULL;
}

void map_put(Map *map, const void *key, const void *value) {
    TableEntry *entry = find_entry(&map->pairs, hash_pointer(key), pair_matches, key);
    if (!entry) table_insert(&map->pairs, hash_pointer(key), NEW(Pair, key, value));
    else if (((const Pair *)entry->item)->value != value) entry->item = NEW(Pair, key, value);
}

Map map_copy(const Map *map) {
    Map copy = *map;
    copy.pairs.entries = duplicate(map->pairs.entries, map->pairs.capacity * sizeof(TableEntry));
    return copy;
}

uint64_t hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++) hash = hash_mix(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}
