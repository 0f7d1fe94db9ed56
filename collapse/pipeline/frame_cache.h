/* Remembers which frames a piece of input text stands for. Bounded: when full, it starts over. One thread's own. */
#pragma once

#include "core/hash.h"
#include "core/names.h"

/* Good until the cache is next added to. The text follows the frames. */
struct cached_frames {
    uint32_t hash;
    uint16_t text_size, count;
    uint16_t variant; /* tells apart readings of one text */
    uint16_t traits;  /* the reader's own */
    name_id frames[];
};

struct frame_cache {
    uint32_t *slots; /* the top of the hash, above the entry's offset in words */
    uint32_t *entries;
    size_t slot_mask, used_words, most_words, capacity, count;
    bool has_overflowed;
    unsigned offers; /* to frame_cache_admits() */
};

enum { CACHE_OFFSET_BITS = 22, CACHE_PROBES = 4 };

/* Entries may take up to 16 MiB. */
void frame_cache_init(struct frame_cache *cache, size_t most_bytes);
void frame_cache_free(struct frame_cache *cache);

/* Forgets everything. */
void frame_cache_clear(struct frame_cache *cache);

static inline uint32_t frame_cache_tag(uint64_t hash)
{
    return (uint32_t)hash >> CACHE_OFFSET_BITS << CACHE_OFFSET_BITS;
}

/* A hash of just the two ends of a line, where profilers put what differs: an address or an offset. A cache can
 * afford its collisions, which cost only a miss. */
static inline uint64_t frame_cache_hash_ends(struct slice line)
{
    uint64_t words[4];
    if (line.size < 17)
        return hash_bytes(line, 0);
    memcpy(words, line.data + 1, 16);
    memcpy(words + 2, slice_end(line) - 16, 16);
    return hash_mix(words[0] ^ words[2] * 0x9E3779B97F4A7C15, (words[1] + line.size) ^ words[3] * 0xD6E8FEB86659FD93);
}

/* Two steps towards a later frame_cache_find(), so that many lookups can wait for memory at once. */
static inline void frame_cache_prefetch_slot(const struct frame_cache *cache, uint64_t hash)
{
    __builtin_prefetch(&cache->slots[hash & cache->slot_mask]);
}

/* False if the cache is sure not to hold the text. Unless this is inlined first, GCC takes it for a function with no
 * effects, and drops a call whose result is not used. */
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

/* For a caller to whom a miss costs little: whether to add the text that just missed. Once the input has proved too
 * varied for the cache, most entries would never be read, so it takes one in several. A frequent text soon gets in. */
static inline bool frame_cache_admits(struct frame_cache *cache)
{
    enum { OFFERS_PER_ENTRY = 31 };
    return !cache->has_overflowed || ++cache->offers % OFFERS_PER_ENTRY == 0;
}

/* An entry that is too large is not kept. */
void frame_cache_add(struct frame_cache *cache, uint64_t hash, struct slice text, unsigned variant,
                     const name_id *names, size_t count, unsigned traits);
