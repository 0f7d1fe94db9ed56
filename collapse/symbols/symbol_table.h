/* Names by address. Filled by one thread, and then read by any. All zeros is an empty table. */
#pragma once

#include "core/arena.h"

struct symbol {
    uint64_t start, end;
    const char *name;
    uint32_t order; /* of adding */
    uint32_t rank;  /* of those at one address, the highest is kept */
};

struct symbol_table {
    VEC(struct symbol) symbols;
    struct arena texts; /* for names that nothing else keeps */
};

/* The name is borrowed. A size of 0 reaches to the next symbol, or to `limit`. */
void symbol_table_add(struct symbol_table *table, uint64_t start, uint64_t size, uint64_t limit, const char *name,
                      unsigned rank);

/* Keeps one symbol for each address: by rank, then by `prefers` if that is given, else the last added. */
void symbol_table_finish(struct symbol_table *table, bool (*prefers)(const char *name, const char *to_other));

/* NULL if none covers the address. */
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

void symbol_table_free(struct symbol_table *table);
