/* Finds names by address. One thread fills and finishes a table, and then any thread may read it. All zeros is an empty
 * table. */
#pragma once

#include "core/arena.h"

struct symbol {
    uint64_t start, end;
    const char *name;
    uint32_t order; /* how many symbols were added before it */
    uint32_t rank;  /* of those at one address, the highest is kept */
};

struct symbol_table {
    VEC(struct symbol) symbols;
    struct arena texts; /* for names that nothing else keeps */
};

/* Adds a symbol. The name is not copied, so it must outlive the table or be in its `texts`. If `size` is 0, the symbol
 * ends at the next symbol or at `limit`, whichever comes first. */
void symbol_table_add(struct symbol_table *table, uint64_t start, uint64_t size, uint64_t limit, const char *name,
                      unsigned rank);

/* Sorts the table, and keeps one symbol for each address: the one with the highest rank. `prefers` breaks ties; if it
 * is NULL, the symbol that was added last wins. */
void symbol_table_finish(struct symbol_table *table, bool (*prefers)(const char *name, const char *to_other));

/* Returns the symbol that covers the address, or NULL. */
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

void symbol_table_free(struct symbol_table *table);
