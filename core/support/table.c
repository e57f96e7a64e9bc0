#include "core/support/table.h"

#include "core/support/memory.h"

void *table_find(const Table *table, uint64_t hash, Matches *matches, const void *key) {
    if (!table->count) return NULL;
    size_t mask = table->capacity - 1;
    for (size_t i = hash & mask; table->entries[i].item; i = (i + 1) & mask) {
        const TableEntry *entry = &table->entries[i];
        if (entry->hash == hash && matches(entry->item, key)) return entry->item;
    }
    return NULL;
}

static void place(TableEntry *entries, size_t capacity, TableEntry entry) {
    size_t i = entry.hash & (capacity - 1);
    while (entries[i].item) i = (i + 1) & (capacity - 1);
    entries[i] = entry;
}

static void grow(Table *table) {
    size_t capacity = table->capacity ? 2 * table->capacity : 8;
    TableEntry *entries = NEW_ARRAY(TableEntry, capacity);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].item) place(entries, capacity, table->entries[i]);
    table->entries = entries;
    table->capacity = capacity;
}

void table_insert(Table *table, uint64_t hash, void *item) {
    if (2 * table->count >= table->capacity) grow(table);
    place(table->entries, table->capacity, (TableEntry){hash, item});
    table->count++;
}

typedef struct {
    const void *key, *value;
} Pair;

static bool pair_matches(const void *pair, const void *key) {
    return ((const Pair *)pair)->key == key;
}

static uint64_t hash_pointer(const void *pointer) { return hash_mix(0, (uintptr_t)pointer); }

void *map_get(const Map *map, const void *key) {
    const Pair *pair = table_find(&map->pairs, hash_pointer(key), pair_matches, key);
    return pair ? (void *)pair->value : NULL;
}

void map_put(Map *map, const void *key, const void *value) {
    Pair *pair = table_find(&map->pairs, hash_pointer(key), pair_matches, key);
    if (pair) pair->value = value;
    else table_insert(&map->pairs, hash_pointer(key), NEW(Pair, key, value));
}

uint64_t hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++) hash = hash_mix(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}
