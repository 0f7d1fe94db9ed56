#include "core/names.h"

struct named {
    const char *data;
    uint32_t size;
    name_id name;
};

static int compare_named(const void *left, const void *right)
{
    const struct named *a = left, *b = right;
    return slice_compare((struct slice){a->data, a->size}, (struct slice){b->data, b->size});
}

void names_sort(const struct names *names, name_id *ids, size_t count)
{
    struct named *sorted = NEW_ARRAY(struct named, count);
    for (size_t i = 0; i < count; i++) {
        struct slice text = names_text(names, ids[i]);
        sorted[i] = (struct named){text.data, (uint32_t)text.size, ids[i]};
    }
    qsort(sorted, count, sizeof *sorted, compare_named);
    for (size_t i = 0; i < count; i++)
        ids[i] = sorted[i].name;
    free(sorted);
}
