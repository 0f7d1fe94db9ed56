/* Names often share long beginnings and lie all over memory, so comparing them whole is slow. They are sorted by a few
 * bytes at a time instead, and only those that tie are read further. */
#include "core/names.h"
#include "core/parallel.h"
#include "core/sort.h"

enum { KEY_BYTES = 4, PREFETCH_AHEAD = 8 };

/* Neighbours whose first `depth` bytes are the same, and which are still to be put in order. */
struct tie {
    size_t start, count, depth;
};

/* The bytes at `depth` as a number that sorts as they do. Zeros stand in for those past the end. */
static uint64_t key_at(struct slice text, size_t depth)
{
    uint64_t key = 0;
    for (size_t i = 0; i < KEY_BYTES; i++)
        key = key << 8 | (unsigned char)slice_at(text, depth + i);
    return key;
}

/* Gives the depth at which the names first differ, and the size of the longest in `longest`. */
static size_t skip_shared(const struct names *names, const uint64_t *items, struct tie tie, size_t *longest)
{
    struct slice shared = slice_from(names_text(names, (name_id)items[0]), tie.depth);
    *longest = 0;
    for (size_t i = 0; i < tie.count; i++) {
        struct slice text = names_text(names, (name_id)items[i]);
        if (i + PREFETCH_AHEAD < tie.count)
            __builtin_prefetch(slice_from(names_text(names, (name_id)items[i + PREFETCH_AHEAD]), tie.depth).data);
        *longest = MAX(*longest, text.size);
        if (shared.size)
            shared.size = slice_common_prefix(shared, slice_from(text, tie.depth));
    }
    return tie.depth + shared.size;
}

typedef VEC(struct tie) tie_list;

struct sorting {
    const struct names *names;
    uint64_t *items;     /* a key in the high 32 bits, and a name_id in the low 32 */
    tie_list shared_out; /* the ties that are left after the first pass, which the threads divide among them */
};

/* Sorts a tie by its next few bytes, and adds the smaller ties that are left to the list. */
static void break_tie(const struct sorting *sorting, struct tie tie, tie_list *ties)
{
    uint64_t *items = sorting->items + tie.start;
    size_t longest, depth = skip_shared(sorting->names, items, tie, &longest);
    /* Names that tie to their ends can still differ in how many NULs they end in. */
    bool has_ended = depth >= longest;
    for (size_t i = 0; i < tie.count; i++) {
        struct slice text = names_text(sorting->names, (name_id)items[i]);
        items[i] = (has_ended ? (uint64_t)text.size : key_at(text, depth)) << 32 | (name_id)items[i];
    }
    sort_numbers(items, tie.count);
    for (size_t start = 0, end = 0; !has_ended && start < tie.count; start = end) {
        while (end < tie.count && items[end] >> 32 == items[start] >> 32)
            end++;
        if (end - start > 1)
            VEC_NEXT(*ties) = (struct tie){tie.start + start, end - start, depth + KEY_BYTES};
    }
}

static void settle_tie(void *context, size_t index, unsigned worker)
{
    const struct sorting *sorting = context;
    tie_list ties = {0};
    break_tie(sorting, sorting->shared_out.items[index], &ties);
    while (ties.count) {
        struct tie tie = ties.items[--ties.count];
        break_tie(sorting, tie, &ties);
    }
    free(ties.items);
}

void names_sort_on_threads(const struct names *names, name_id *ids, size_t count, unsigned threads)
{
    enum { NAMES_WORTH_THREADS = 10000 };
    if (count < 2)
        return;
    struct sorting sorting = {names, NEW_ARRAY(uint64_t, count)};
    for (size_t i = 0; i < count; i++)
        sorting.items[i] = ids[i];
    break_tie(&sorting, (struct tie){0, count, 0}, &sorting.shared_out);
    parallel_run(settle_tie, &sorting, sorting.shared_out.count, count < NAMES_WORTH_THREADS ? 1 : threads);
    for (size_t i = 0; i < count; i++)
        ids[i] = (name_id)sorting.items[i];
    free(sorting.shared_out.items);
    free(sorting.items);
}
