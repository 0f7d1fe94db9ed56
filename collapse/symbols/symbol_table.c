#include "collapse/symbols/symbol_table.h"

enum { HAS_SIZE = 1 << 16 };

void symbol_table_add(struct symbol_table *table, uint64_t start, uint64_t size, uint64_t limit, const char *name,
                      unsigned rank)
{
    uint32_t order = (uint32_t)table->symbols.count;
    VEC_NEXT(table->symbols) =
        (struct symbol){start, size ? start + size : limit, name, order, rank | (size ? HAS_SIZE : 0)};
}

/* A radix sort, which keeps the symbols of one address in the order of adding. A large program has several hundred
 * thousand, whose addresses differ in only three or four bytes. */
static void sort_by_start(struct symbol *symbols, size_t count)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    uint64_t varying_bits = 0;
    for (size_t i = 0; i < count; i++)
        varying_bits |= symbols[i].start ^ symbols[0].start;
    struct symbol *spare = NEW_ARRAY(struct symbol, count), *from = symbols, *to = spare;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying_bits >> shift) % DIGITS == 0)
            continue;
        size_t places[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            places[(from[i].start >> shift) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            places[digit + 1] += places[digit];
        for (size_t i = 0; i < count; i++)
            to[places[(from[i].start >> shift) % DIGITS]++] = from[i];
        struct symbol *filled = to;
        to = from;
        from = filled;
    }
    if (from != symbols)
        memcpy(symbols, from, count * sizeof *symbols);
    free(spare);
}

void symbol_table_finish(struct symbol_table *table, bool (*prefers)(const char *name, const char *to_other))
{
    struct symbol *symbols = table->symbols.items;
    size_t sorted = 1, kept = 0;
    while (sorted < table->symbols.count && symbols[sorted - 1].start <= symbols[sorted].start)
        sorted++;
    if (sorted < table->symbols.count)
        sort_by_start(symbols, table->symbols.count);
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
