#include "collapse/frame_cache.h"

/* 4 MiB holds the return addresses of a large compiler's profile. Pages that are never reached cost nothing. */
enum { WORDS = 1 << CACHE_OFFSET_BITS, FIRST_SLOTS = 1 << 10, MOST_SLOTS = 1 << 17, SLACK_WORDS = 32 };

void frame_cache_init(struct frame_cache *cache)
{
    cache->entries = alloc_resize(NULL, WORDS + SLACK_WORDS, sizeof *cache->entries);
    cache->slots = NEW_ARRAY(uint32_t, FIRST_SLOTS);
    cache->slot_mask = FIRST_SLOTS - 1;
    cache->used_words = 1; /* so that no slot in use is 0 */
    cache->count = 0;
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
}

static void make_room(struct frame_cache *cache, size_t words)
{
    size_t slot_count = cache->slot_mask + 1;
    if (cache->count * 2 >= slot_count && slot_count < MOST_SLOTS) {
        free(cache->slots);
        cache->slots = NEW_ARRAY(uint32_t, MOST_SLOTS);
        cache->slot_mask = MOST_SLOTS - 1;
        cache->count = 0;
        frame_cache_clear(cache);
    } else if (cache->count * 2 >= slot_count || cache->used_words + words > WORDS) {
        frame_cache_clear(cache);
    }
}

void frame_cache_add(struct frame_cache *cache, uint64_t hash, struct slice text, unsigned variant,
                     const name_id *names, size_t count, unsigned traits)
{
    size_t words = (sizeof(struct frames) + text.size + 3) / 4 + count;
    if (words > WORDS / 64)
        return;
    make_room(cache, words);
    struct frames *frames = (struct frames *)(cache->entries + cache->used_words);
    *frames = (struct frames){(uint32_t)text.size, (uint16_t)variant, (uint16_t)traits, (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        frames->names[i] = names[i];
    memcpy(frames->names + count, text.data, text.size);

    size_t probe = 0;
    while (probe < CACHE_PROBES - 1 && cache->slots[(hash + probe) & cache->slot_mask])
        probe++;
    cache->slots[(hash + probe) & cache->slot_mask] = frame_cache_tag(hash) | (uint32_t)cache->used_words;
    cache->used_words += words;
    cache->count++;
}
