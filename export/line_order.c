/* A walk of the tree does not give the lines in bytewise order, because `f.cold` sorts between `f` and `f;g`. So each
 * node makes two items, which are sorted separately among those of its siblings: its own line, which sorts as `f`, and
 * all the lines below it, which sort as `f;`. */
#include "export/line_order.h"

#include "core/parallel.h"
#include "core/sort.h"
#include "profile/outline.h"

enum part { OWN_LINE, LINES_BELOW };

struct item {
    node_id node;
    enum part part;
};

/* A stack of the items that are still to be listed. The next one is at the end. */
struct agenda {
    VEC(struct item) items;
    VEC(uint64_t) keys; /* room for sorting */
};

struct sorter {
    const struct outline *outline;
    uint32_t (*places)[2]; /* by rank and part: the item's position in bytewise order */
    struct agenda tasks;
    node_list *lines; /* by task */
};

static struct slice ranked_name(const struct outline *outline, size_t rank)
{
    return profile_text(outline->profile, outline->sorted.items[rank]);
}

/* Whether `name` sorts between `other` and `other;`, as `f.cold` does for `f`. */
static bool precedes_lines_below(struct slice name, struct slice other)
{
    return name.size > other.size && (unsigned char)name.data[other.size] < ';' &&
           slice_equal(slice_first(name, other.size), other);
}

static void place_names(struct sorter *sorter)
{
    const struct outline *outline = sorter->outline;
    sorter->places = alloc_zeroed(outline->sorted.count, sizeof *sorter->places);
    VEC(size_t) open = {0};
    uint32_t place = 0;
    for (size_t rank = 1; rank < outline->sorted.count; rank++) {
        while (open.count && !precedes_lines_below(ranked_name(outline, rank), ranked_name(outline, VEC_LAST(open))))
            sorter->places[open.items[--open.count]][LINES_BELOW] = place++;
        sorter->places[rank][OWN_LINE] = place++;
        VEC_NEXT(open) = rank;
    }
    while (open.count)
        sorter->places[open.items[--open.count]][LINES_BELOW] = place++;
    free(open.items);
}

static void schedule_children(const struct sorter *sorter, node_id parent, struct agenda *agenda)
{
    const struct outline *outline = sorter->outline;
    const struct tree *tree = outline->profile->tree;
    /* Most nodes have one child and nothing to sort. */
    while (outline_child_count(outline, parent) == 1 && !tree_has_self(tree, outline_children(outline, parent)[0]))
        parent = outline_children(outline, parent)[0];
    const node_id *children = outline_children(outline, parent);
    size_t count = outline_child_count(outline, parent);
    agenda->keys.count = 0;
    for (size_t i = 0; i < count; i++) {
        static const uint32_t only_child[] = {0, 1};
        const uint32_t *places = count > 1 ? sorter->places[outline_rank(outline, children[i])] : only_child;
        if (tree_has_self(tree, children[i]))
            VEC_NEXT(agenda->keys) = (uint64_t)places[OWN_LINE] << 32 | i << 1 | OWN_LINE;
        if (outline_child_count(outline, children[i]))
            VEC_NEXT(agenda->keys) = (uint64_t)places[LINES_BELOW] << 32 | i << 1 | LINES_BELOW;
        __builtin_prefetch(outline_children(outline, children[i]));
    }
    sort_numbers(agenda->keys.items, agenda->keys.count);
    while (agenda->keys.count) {
        uint32_t key = (uint32_t)agenda->keys.items[--agenda->keys.count];
        VEC_NEXT(agenda->items) = (struct item){children[key >> 1], key & 1};
    }
}

/* Replaces subtrees with their children, a level at a time, until there are enough items to share among threads. */
static void make_tasks(struct sorter *sorter, unsigned threads)
{
    enum { ENOUGH_TASKS = 2000, MOST_LEVELS = 100 };
    schedule_children(sorter, ROOT, &sorter->tasks);
    for (int level = 0; threads > 1 && level < MOST_LEVELS && sorter->tasks.items.count < ENOUGH_TASKS; level++) {
        struct agenda finer = {.keys = sorter->tasks.keys};
        VEC_EACH(item, sorter->tasks.items) {
            if (item->part == LINES_BELOW)
                schedule_children(sorter, item->node, &finer);
            else
                VEC_NEXT(finer.items) = *item;
        }
        free(sorter->tasks.items.items);
        sorter->tasks = finer;
    }
}

/* The root may have millions of children, so each task takes a range of the items, and not just one. */
enum { TASK_COUNT = 256 };

static void list_lines(void *context, size_t task, unsigned worker)
{
    const struct sorter *sorter = context;
    size_t count = sorter->tasks.items.count;
    struct agenda agenda = {0};
    node_list lines = {0};
    for (size_t at = count * task / TASK_COUNT; at < count * (task + 1) / TASK_COUNT; at++)
        VEC_NEXT(agenda.items) = sorter->tasks.items.items[at];
    while (agenda.items.count) {
        struct item item = agenda.items.items[--agenda.items.count];
        if (item.part == LINES_BELOW)
            schedule_children(sorter, item.node, &agenda);
        else
            VEC_NEXT(lines) = item.node;
    }
    sorter->lines[task] = lines;
    free(agenda.items.items);
    free(agenda.keys.items);
}

node_list line_order(const struct profile *profile, unsigned threads)
{
    struct outline *outline = outline_new_on_threads(profile, threads);
    node_list by_task[TASK_COUNT], all = {0};
    struct sorter sorter = {outline, .lines = by_task};
    place_names(&sorter);
    make_tasks(&sorter, threads);
    parallel_run(list_lines, &sorter, TASK_COUNT, threads);
    free(sorter.places);
    free(sorter.tasks.items.items);
    free(sorter.tasks.keys.items);
    outline_free(outline);

    for (size_t task = TASK_COUNT; task--;) {
        VEC_EACH(node, by_task[task])
            VEC_NEXT(all) = *node;
        free(by_task[task].items);
    }
    return all;
}
