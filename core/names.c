#include "core/names.h"

#include "core/hash.h"

struct name_slot {
    uint32_t hash;
    name_id name;
};

struct names *names_new(void)
{
    struct names *names = NEW(struct names);
    names->slot_count = 64;
    names->slots = NEW_ARRAY(struct name_slot, names->slot_count);
    names->seed = hash_random_seed();
    VEC_NEXT(names->texts) = SLICE("");
    return names;
}

void names_free(struct names *names)
{
    if (!names)
        return;
    arena_free(&names->arena);
    free(names->texts.items);
    free(names->slots);
    free(names);
}

static struct name_slot *find_slot(const struct names *names, struct slice text, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct name_slot *slot = &names->slots[at & (names->slot_count - 1)];
        if (!slot->name || (slot->hash == hash && slice_equal(names_text(names, slot->name), text)))
            return slot;
    }
}

static void grow(struct names *names)
{
    if (names->slot_count > UINT32_MAX)
        out_of_memory();
    size_t count = names->slot_count * 2;
    struct name_slot *slots = NEW_ARRAY(struct name_slot, count);
    for (size_t i = 0; i < names->slot_count; i++) {
        if (!names->slots[i].name)
            continue;
        size_t at = names->slots[i].hash;
        while (slots[at & (count - 1)].name)
            at++;
        slots[at & (count - 1)] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

uint32_t names_hash(const struct names *names, struct slice text)
{
    return (uint32_t)hash_bytes(text, names->seed);
}

name_id names_intern_hashed(struct names *names, struct slice text, uint32_t hash)
{
    while (names->texts.count * 2 > names->slot_count)
        grow(names);

    struct name_slot *slot = find_slot(names, text, hash);
    if (!slot->name) {
        *slot = (struct name_slot){hash, (name_id)names->texts.count};
        VEC_NEXT(names->texts) = arena_copy(&names->arena, text);
    }
    return slot->name;
}

name_id names_add_alias(struct names *names, name_id name)
{
    struct slice text = names_text(names, name);
    if (names->texts.count >= UINT32_MAX)
        out_of_memory();
    VEC_NEXT(names->texts) = text;
    return (name_id)names->texts.count - 1;
}

name_id names_find(const struct names *names, struct slice text)
{
    return find_slot(names, text, names_hash(names, text))->name;
}
