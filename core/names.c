#include "core/names.h"

#include "core/hash.h"

#include <stdatomic.h>

/* Everything that a search reads. When an index is full, a larger one replaces it and the old one is left unchanged, so
 * a thread that is still searching the old one is safe. */
struct name_index {
    size_t slot_mask;
    struct slice *texts;         /* has room for half as many texts as there are slots */
    struct name_index *outgrown; /* the index before, while other threads may be reading it */
    _Atomic uint64_t slots[];    /* a hash in the high 32 bits and a name_id in the low 32, or 0 if free */
};

enum { FIRST_SLOTS = 64, SLOTS_THAT_STAY_CACHED = 1 << 16 };

static struct name_index *index_new(size_t slot_count)
{
    struct name_index *index = alloc_zeroed(1, sizeof *index + slot_count * sizeof *index->slots);
    index->slot_mask = slot_count - 1;
    index->texts = alloc_resize(NULL, slot_count / 2, sizeof *index->texts);
    return index;
}

static void free_indexes(struct name_index *index)
{
    while (index) {
        struct name_index *outgrown = index->outgrown;
        free(index->texts);
        free(index);
        index = outgrown;
    }
}

struct names *names_new(void)
{
    struct names *names = NEW(struct names);
    struct name_index *index = index_new(FIRST_SLOTS);
    atomic_init(&names->index, index);
    names->seed = hash_random_seed();
    names->texts = index->texts;
    names->texts[names->count++] = SLICE("");
    return names;
}

void names_free(struct names *names)
{
    if (!names)
        return;
    arena_free(&names->arena);
    free_indexes(names->index);
    free(names);
}

void names_share(struct names *names)
{
    names->is_shared = true;
}

void names_end_sharing(struct names *names)
{
    struct name_index *index = names->index;
    free_indexes(index->outgrown);
    index->outgrown = NULL;
    names->is_shared = false;
}

static uint64_t slot_at(const struct name_index *index, size_t place)
{
    return atomic_load_explicit(&index->slots[place & index->slot_mask], memory_order_acquire);
}

static void fill_slot(struct name_index *index, uint64_t slot)
{
    size_t place = slot >> 32;
    while (slot_at(index, place))
        place++;
    atomic_store_explicit(&index->slots[place & index->slot_mask], slot, memory_order_release);
}

static void grow(struct names *names)
{
    struct name_index *old = names->index;
    if (old->slot_mask >= UINT32_MAX)
        out_of_memory();
    struct name_index *index = index_new((old->slot_mask + 1) * 2);
    names->texts = memcpy(index->texts, old->texts, names->count * sizeof *index->texts);
    for (size_t place = 0; place <= old->slot_mask; place++)
        if (slot_at(old, place))
            fill_slot(index, slot_at(old, place));
    index->outgrown = old;
    names->index = index;
    if (!names->is_shared)
        names_end_sharing(names);
}

static name_id add_text(struct names *names, struct slice text)
{
    if (names->count * 2 > names->index->slot_mask)
        grow(names);
    names->texts[names->count] = text;
    return (name_id)names->count++;
}

uint32_t names_hash(const struct names *names, struct slice text)
{
    return (uint32_t)hash_bytes(text, names->seed);
}

static inline name_id find_in(const struct name_index *index, struct slice text, uint32_t hash)
{
    for (size_t place = hash;; place++) {
        uint64_t slot = slot_at(index, place);
        if (!slot || (slot >> 32 == hash && slice_equal(index->texts[(name_id)slot], text)))
            return (name_id)slot;
    }
}

name_id names_find_hashed(const struct names *names, struct slice text, uint32_t hash)
{
    return find_in(names->index, text, hash);
}

/* The first name with this hash, which is nearly always the one that is sought. */
static name_id likely_name(const struct name_index *index, uint32_t hash)
{
    for (size_t place = hash;; place++) {
        uint64_t slot = slot_at(index, place);
        if (!slot || slot >> 32 == hash)
            return (name_id)slot;
    }
}

/* A search reads three places: a slot, the slice that the slot leads to, and that slice's bytes. This prefetches the
 * second for all the searches, and then the third. */
static void prefetch_searches(const struct name_index *index, const uint32_t *hashes, size_t count)
{
    const struct slice *texts[MOST_FOUND_TOGETHER];
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(texts[i] = &index->texts[likely_name(index, hashes[i])]);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(texts[i]->data);
        __builtin_prefetch(slice_end(*texts[i]));
    }
}

void names_find_together(const struct names *names, const struct slice *texts, size_t count, name_id *found)
{
    const struct name_index *index = names->index;
    uint32_t hashes[MOST_FOUND_TOGETHER];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = names_hash(names, texts[i]);
        __builtin_prefetch((const void *)&index->slots[hashes[i] & index->slot_mask]);
    }
    if (index->slot_mask >= SLOTS_THAT_STAY_CACHED)
        prefetch_searches(index, hashes, count);
    for (size_t i = 0; i < count; i++)
        found[i] = find_in(index, texts[i], hashes[i]);
}

name_id names_intern_hashed(struct names *names, struct slice text, uint32_t hash)
{
    name_id name = names_find_hashed(names, text, hash);
    if (!name) {
        name = add_text(names, arena_copy(&names->arena, text));
        fill_slot(names->index, (uint64_t)hash << 32 | name);
    }
    return name;
}

name_id names_add_alias(struct names *names, name_id name)
{
    return add_text(names, names_text(names, name));
}
