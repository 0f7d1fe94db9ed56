/* Remembers which frames a piece of input text stands for. Its size is bounded: when it is full, it forgets everything
 * and starts again. Each cache belongs to one thread. */
#pragma once

#include "core/hash.h"
#include "core/names.h"

/* An entry. A pointer to one is valid until the next frame_cache_add(). The entry's text is stored after its frames. */
struct cached_frames {
    uint32_t hash;
    uint16_t text_size, count;
    uint16_t variant; /* part of the key, for a text that can be read in several ways */
    uint16_t traits;  /* any flags that the reader wants to keep with the frames */
    name_id frames[];
};

struct frame_cache {
    /* A slot is 0 if it is empty. Otherwise its low CACHE_OFFSET_BITS hold the index of an entry in `entries`, and its
     * other bits hold the top of that entry's hash. */
    uint32_t *slots;
    uint32_t *entries;
    size_t slot_mask, used_words, most_words, capacity, count;
    bool has_overflowed;
    unsigned offers; /* counts calls to frame_cache_admits() */
};

enum { CACHE_OFFSET_BITS = 22, CACHE_PROBES = 4 };

/* `most_bytes` limits the memory for entries. Offsets cannot reach past 16 MiB, so a larger limit counts as that. */
void frame_cache_init(struct frame_cache *cache, size_t most_bytes);
void frame_cache_free(struct frame_cache *cache);

/* Forgets everything. */
void frame_cache_clear(struct frame_cache *cache);

static inline uint32_t frame_cache_tag(uint64_t hash)
{
    return (uint32_t)hash >> CACHE_OFFSET_BITS << CACHE_OFFSET_BITS;
}

/* Hashes only the two ends of a line, which is where profilers put what differs: an address or an offset. This makes
 * collisions more likely, but in a cache a collision costs only a miss. */
static inline uint64_t frame_cache_hash_ends(struct slice line)
{
    uint64_t words[4];
    if (line.size < 17)
        return hash_bytes(line, 0);
    memcpy(words, line.data + 1, 16);
    memcpy(words + 2, slice_end(line) - 16, 16);
    return hash_mix(words[0] ^ words[2] * 0x9E3779B97F4A7C15, (words[1] + line.size) ^ words[3] * 0xD6E8FEB86659FD93);
}

/* Call this, and later frame_cache_prefetch_entry(), some time before frame_cache_find(). Doing each step for many
 * texts in turn lets their lookups wait for memory at the same time. */
static inline void frame_cache_prefetch_slot(const struct frame_cache *cache, uint64_t hash)
{
    __builtin_prefetch(&cache->slots[hash & cache->slot_mask]);
}

/* Returns false if the cache certainly does not hold the text. This must be inlined: otherwise GCC decides that it has
 * no side effects, and removes any call whose result is not used. */
__attribute__((always_inline)) static inline bool frame_cache_prefetch_entry(const struct frame_cache *cache,
                                                                             uint64_t hash)
{
    for (size_t probe = 0; probe < CACHE_PROBES; probe++) {
        uint32_t slot = cache->slots[(hash + probe) & cache->slot_mask], offset = slot ^ frame_cache_tag(hash);
        if (!slot)
            break;
        if (offset >> CACHE_OFFSET_BITS)
            continue;
        __builtin_prefetch(cache->entries + offset);
        __builtin_prefetch(cache->entries + offset + 16);
        return true;
    }
    return false;
}

static inline const struct cached_frames *frame_cache_find(const struct frame_cache *cache, uint64_t hash,
                                                           struct slice text, unsigned variant)
{
    for (size_t probe = 0; probe < CACHE_PROBES; probe++) {
        uint32_t slot = cache->slots[(hash + probe) & cache->slot_mask], offset = slot ^ frame_cache_tag(hash);
        if (!slot)
            break;
        if (offset >> CACHE_OFFSET_BITS)
            continue;
        const struct cached_frames *frames = (const struct cached_frames *)(cache->entries + offset);
        if (frames->text_size == text.size && frames->variant == variant &&
            memcmp(frames->frames + frames->count, text.data, text.size) == 0)
            return frames;
    }
    return NULL;
}

/* Says whether a text that was just missed is worth adding, for callers to whom a miss costs little. Once the cache has
 * overflowed, most new entries would never be read again, so only one in 31 is admitted. A frequent text still gets in
 * soon. */
static inline bool frame_cache_admits(struct frame_cache *cache)
{
    enum { OFFERS_PER_ENTRY = 31 };
    return !cache->has_overflowed || ++cache->offers % OFFERS_PER_ENTRY == 0;
}

/* Adds a copy of the text and its frames, unless together they take more than 64 KiB. */
void frame_cache_add(struct frame_cache *cache, uint64_t hash, struct slice text, unsigned variant,
                     const name_id *names, size_t count, unsigned traits);
