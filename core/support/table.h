// Hash tables. A zeroed one is empty. Only the collector removes entries, from a weak table.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t hash; // 0 in a free entry
    void *item;    // NULL there, and once it has been collected
} TableEntry;

// A set of items that hold their own keys.
typedef struct {
    TableEntry *entries;
    size_t count, capacity;
    bool is_weak; // it does not keep its items alive
} Table;

typedef bool Matches(const void *item, const void *key);

void *table_find(const Table *table, uint64_t hash, Matches *matches, const void *key);
void table_insert(Table *table, uint64_t hash, void *item);

// Pointers to pointers, by identity. An absent key gives NULL.
typedef struct {
    Table pairs;
} Map;

void *map_get(const Map *map, const void *key);
Map map_copy(const Map *map);
void map_put(Map *map, const void *key, const void *value);

uint64_t hash_bytes(const void *bytes, size_t length);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    uint64_t mixed = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return (mixed ^ (mixed >> 29)) + 1;
}
