#include "collapse/symbols/symbol_table.h"

#include "core/sort.h"

/* Added to the rank of a symbol that has a size, so that it outranks every symbol that has none. */
enum { HAS_SIZE = 1 << 16 };

void symbol_table_add(struct symbol_table *table, uint64_t start, uint64_t size, uint64_t limit, const char *name,
                      unsigned rank)
{
    uint32_t order = (uint32_t)table->symbols.count;
    VEC_NEXT(table->symbols) =
        (struct symbol){start, size ? start + size : limit, name, order, rank | (size ? HAS_SIZE : 0)};
}

static bool is_sorted(const struct symbol_table *table)
{
    for (size_t i = 1; i < table->symbols.count; i++)
        if (table->symbols.items[i - 1].start > table->symbols.items[i].start)
            return false;
    return true;
}

/* Sorts by the 32 bits of the start address from bit `shift` up. Symbols that tie keep their order. */
static void sort_by_half(struct symbol_table *table, unsigned shift)
{
    size_t count = table->symbols.count;
    uint64_t *keys = NEW_ARRAY(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = table->symbols.items[i].start >> shift << 32 | i;
    sort_numbers(keys, count);
    struct symbol *sorted = NEW_ARRAY(struct symbol, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = table->symbols.items[(uint32_t)keys[i]];
    free(keys);
    free(table->symbols.items);
    table->symbols.items = sorted;
    table->symbols.capacity = count;
}

/* Symbols at one address stay in the order in which they were added. A sort key has room for only half an address, so
 * this sorts by the low half and then by the high half. Most programs lie within 4 GiB and need only the first. */
static void sort_by_start(struct symbol_table *table)
{
    for (unsigned shift = 0; shift < 64 && !is_sorted(table); shift += 32)
        sort_by_half(table, shift);
}

void symbol_table_finish(struct symbol_table *table, bool (*prefers)(const char *name, const char *to_other))
{
    sort_by_start(table);
    struct symbol *symbols = table->symbols.items;
    size_t kept = 0;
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
    /* Symbols can overlap: a label lies within a function, and a JIT puts new code over old. So the last few that start
     * before the address are all considered. */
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
