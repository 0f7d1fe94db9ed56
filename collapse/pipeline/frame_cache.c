#include "collapse/pipeline/frame_cache.h"

enum { LARGEST_ENTRY_WORDS = 16 << 10, FIRST_SLOTS = 1 << 10, SLACK_WORDS = 32 };

void frame_cache_init(struct frame_cache *cache, size_t most_bytes)
{
    cache->most_words = MIN(most_bytes / sizeof *cache->entries, (size_t)1 << CACHE_OFFSET_BITS);
    cache->capacity = 0;
    cache->entries = vec_grow(NULL, &cache->capacity, FIRST_SLOTS, sizeof *cache->entries);
    cache->slots = NEW_ARRAY(uint32_t, FIRST_SLOTS);
    cache->slot_mask = FIRST_SLOTS - 1;
    cache->used_words = 1; /* so that no slot in use is 0 */
    cache->count = cache->offers = 0;
    cache->has_overflowed = false;
}

void frame_cache_free(struct frame_cache *cache)
{
    free(cache->slots);
    free(cache->entries);
}

void frame_cache_clear(struct frame_cache *cache)
{
    if (cache->count)
        memset(cache->slots, 0, (cache->slot_mask + 1) * sizeof *cache->slots);
    cache->used_words = 1;
    cache->count = 0;
    cache->has_overflowed = false;
}

static size_t words_for(size_t text_size, size_t count)
{
    return (sizeof(struct cached_frames) + text_size + 3) / 4 + count;
}

static void link_entry(struct frame_cache *cache, uint32_t offset)
{
    uint32_t hash = ((const struct cached_frames *)(cache->entries + offset))->hash;
    size_t probe = 0;
    while (probe < CACHE_PROBES - 1 && cache->slots[(hash + probe) & cache->slot_mask])
        probe++;
    cache->slots[(hash + probe) & cache->slot_mask] = frame_cache_tag(hash) | offset;
}

/* Doubles the number of slots. The table starts small so that, for most inputs, it fits in the processor's cache. */
static void grow(struct frame_cache *cache)
{
    free(cache->slots);
    cache->slot_mask = cache->slot_mask * 2 + 1;
    cache->slots = NEW_ARRAY(uint32_t, cache->slot_mask + 1);
    for (uint32_t offset = 1; offset < cache->used_words;) {
        const struct cached_frames *frames = (const struct cached_frames *)(cache->entries + offset);
        link_entry(cache, offset);
        offset += (uint32_t)words_for(frames->text_size, frames->count);
    }
}

void frame_cache_add(struct frame_cache *cache, uint64_t hash, struct slice text, unsigned variant,
                     const name_id *names, size_t count, unsigned traits)
{
    size_t words = words_for(text.size, count);
    if (words > LARGEST_ENTRY_WORDS)
        return;
    if (cache->used_words + words > cache->most_words) {
        frame_cache_clear(cache);
        cache->has_overflowed = true;
    }
    if (cache->used_words + words + SLACK_WORDS > cache->capacity)
        cache->entries =
            vec_grow(cache->entries, &cache->capacity, cache->used_words + words + SLACK_WORDS, sizeof *cache->entries);
    if (cache->count * 3 > cache->slot_mask)
        grow(cache);
    struct cached_frames *frames = (struct cached_frames *)(cache->entries + cache->used_words);
    *frames = (struct cached_frames){(uint32_t)hash, (uint16_t)text.size, (uint16_t)count, (uint16_t)variant,
                                     (uint16_t)traits};
    for (size_t i = 0; i < count; i++)
        frames->frames[i] = names[i];
    memcpy(frames->frames + count, text.data, text.size);
    link_entry(cache, (uint32_t)cache->used_words);
    cache->used_words += words;
    cache->count++;
}
