/* A table from 64-bit keys to numbers other than 0. All zeros is an empty map. */
#pragma once

#include "core/hash.h"

struct map {
    struct map_slot {
        uint64_t key;
        uint32_t value;
    } __attribute__((packed, aligned(4))) * slots;
    size_t count, slot_count;
    uint64_t seed;
};

static inline struct map_slot *map_slot_of(const struct map *map, uint64_t key)
{
    for (size_t at = hash_number(key, map->seed);; at++) {
        struct map_slot *slot = &map->slots[at & (map->slot_count - 1)];
        if (slot->key == key || !slot->value)
            return slot;
    }
}

/* The map must not be empty. */
__attribute__((always_inline)) static inline void map_prefetch(const struct map *map, uint64_t key)
{
    __builtin_prefetch(&map->slots[hash_number(key, map->seed) & (map->slot_count - 1)]);
}

/* Returns 0 if the key is absent. */
static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    return map->slots ? map_slot_of(map, key)->value : 0;
}

void map_put(struct map *map, uint64_t key, uint32_t value);
void map_free(struct map *map);
