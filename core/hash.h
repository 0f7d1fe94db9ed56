/* Hashing for tables. Each table takes a random seed, so that nobody can prepare an input whose keys collide. No output
 * may depend on a seed. */
#pragma once

#include "core/slice.h"

uint64_t hash_random_seed(void);
uint64_t hash_bytes(struct slice text, uint64_t seed);

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t hash_number(uint64_t number, uint64_t seed)
{
    const uint64_t golden = 0x9E3779B97F4A7C15;
    return hash_mix(hash_mix(number ^ seed, golden), golden);
}
