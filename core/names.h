/* Interned text: each distinct text has one small number. It is for one thread at a time, except as names_share()
 * allows. */
#pragma once

#include "core/arena.h"

typedef uint32_t name_id;

/* Stands for no name, as at the root. Its text is empty, but interning "" gives a different number. */
enum { NO_NAME };

struct names {
    struct name_index *_Atomic index;
    uint64_t seed;
    /* Every search reads the fields above, and every new name changes those below. This keeps them in separate cache
     * lines. */
    char gap[64];
    struct slice *texts; /* by number; the bytes never move, and end in a NUL */
    size_t count;
    struct arena arena;
    bool is_shared;
};

struct names *names_new(void);
void names_free(struct names *names);

/* While the names are shared, any thread may call names_hash() and the names_find functions at any time, without a
 * lock. They may miss a name that is just being added. Memory that the table outgrows is kept until sharing ends. */
void names_share(struct names *names);
void names_end_sharing(struct names *names);

uint32_t names_hash(const struct names *names, struct slice text);
name_id names_intern_hashed(struct names *names, struct slice text, uint32_t hash);

static inline name_id names_intern(struct names *names, struct slice text)
{
    return names_intern_hashed(names, text, names_hash(names, text));
}

/* Returns a new number that has the same text as `name`. Interning or finding the text still gives `name`. */
name_id names_add_alias(struct names *names, name_id name);

/* Returns NO_NAME if the text was never interned. */
name_id names_find_hashed(const struct names *names, struct slice text, uint32_t hash);

static inline name_id names_find(const struct names *names, struct slice text)
{
    return names_find_hashed(names, text, names_hash(names, text));
}

/* Finds up to MOST_FOUND_TOGETHER texts. That is faster than one by one, because their cache misses overlap. */
enum { MOST_FOUND_TOGETHER = 32 };
void names_find_together(const struct names *names, const struct slice *texts, size_t count, name_id *found);

static inline struct slice names_text(const struct names *names, name_id name)
{
    return names->texts[name];
}

static inline size_t names_count(const struct names *names)
{
    return names->count;
}

/* Sorts numbers by their text, bytewise. */
void names_sort_on_threads(const struct names *names, name_id *ids, size_t count, unsigned threads);

static inline void names_sort(const struct names *names, name_id *ids, size_t count)
{
    names_sort_on_threads(names, ids, count, 1);
}
