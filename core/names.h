/* Interned text: each distinct text has one small number. One thread at a time. */
#pragma once

#include "core/arena.h"

typedef uint32_t name_id;

/* Stands for no name, as at the root. It reads as empty, but the empty name has a number of its own. */
enum { NO_NAME };

struct names {
    VEC(struct slice) texts; /* by number; the bytes never move, and end in a NUL */
    struct name_slot *slots;
    size_t slot_count;
    uint64_t seed;
    struct arena arena;
};

struct names *names_new(void);
void names_free(struct names *names);

/* Any thread may hash at any time. */
uint32_t names_hash(const struct names *names, struct slice text);
name_id names_intern_hashed(struct names *names, struct slice text, uint32_t hash);

static inline name_id names_intern(struct names *names, struct slice text)
{
    return names_intern_hashed(names, text, names_hash(names, text));
}

/* Another number for the same text. Interning never gives it. */
name_id names_add_alias(struct names *names, name_id name);

/* NO_NAME if the text was never interned. */
name_id names_find(const struct names *names, struct slice text);

static inline struct slice names_text(const struct names *names, name_id name)
{
    return names->texts.items[name];
}

static inline size_t names_count(const struct names *names)
{
    return names->texts.count;
}

/* Sorts numbers by their text, bytewise. */
void names_sort(const struct names *names, name_id *ids, size_t count);
