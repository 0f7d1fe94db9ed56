#include "core/hash.h"

#include <sys/random.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_random_seed(void)
{
    uint64_t seed;
    return getentropy(&seed, sizeof seed) == 0 ? seed : (uint64_t)getpid() * 0x9E3779B97F4A7C15;
}

uint64_t hash_bytes(struct slice text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.data, text.size, seed);
}
