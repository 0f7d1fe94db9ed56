#include "core/map.h"

#include "core/alloc.h"

static void grow(struct map *map)
{
    struct map old = *map;
    map->slot_count = MAX(old.slot_count * 2, 32);
    map->slots = NEW_ARRAY(struct map_slot, map->slot_count);
    if (!old.slots)
        map->seed = hash_random_seed();
    for (size_t i = 0; old.slots && i < old.slot_count; i++)
        if (old.slots[i].value)
            *map_slot_of(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_put(struct map *map, uint64_t key, uint32_t value)
{
    if (map->count * 2 >= map->slot_count)
        grow(map);
    struct map_slot *slot = map_slot_of(map, key);
    map->count += !slot->value;
    *slot = (struct map_slot){key, value};
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
