#include "collapse/symbols/symbol_table.h"

enum { HAS_SIZE = 1 << 16 };

void symbol_table_add(struct symbol_table *table, uint64_t start, uint64_t size, uint64_t limit, const char *name,
                      unsigned rank)
{
    uint32_t order = (uint32_t)table->symbols.count;
    VEC_NEXT(table->symbols) =
        (struct symbol){start, size ? start + size : limit, name, order, rank | (size ? HAS_SIZE : 0)};
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->order, b->order);
}

void symbol_table_finish(struct symbol_table *table, bool (*prefers)(const char *name, const char *to_other))
{
    struct symbol *symbols = table->symbols.items;
    size_t sorted = 1, kept = 0;
    while (sorted < table->symbols.count && symbols[sorted - 1].start <= symbols[sorted].start)
        sorted++;
    if (sorted < table->symbols.count)
        VEC_SORT(table->symbols, compare_symbols);
    VEC_EACH(symbol, table->symbols) {
        struct symbol *last = kept ? &symbols[kept - 1] : NULL;
        if (!last || last->start != symbol->start) {
            if (last && !(last->rank & HAS_SIZE))
                last->end = MIN(last->end, symbol->start);
            symbols[kept++] = *symbol;
        } else if (symbol->rank != last->rank ? symbol->rank > last->rank
                                              : !prefers || prefers(symbol->name, last->name)) {
            *last = *symbol;
        }
    }
    table->symbols.count = kept;
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    /* A label can lie within a function, and a JIT puts new code over old. */
    enum { MOST_NESTED = 8 };
    size_t low = 0, high = table->symbols.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->symbols.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct symbol *best = NULL;
    for (size_t at = low; at-- && low - at <= MOST_NESTED;) {
        const struct symbol *symbol = &table->symbols.items[at];
        if (address < symbol->end &&
            (!best || (symbol->rank > best->rank) || (symbol->rank == best->rank && symbol->order > best->order)))
            best = symbol;
    }
    return best;
}

void symbol_table_free(struct symbol_table *table)
{
    free(table->symbols.items);
    arena_free(&table->texts);
}
