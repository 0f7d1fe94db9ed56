#include "export/top.h"

#include "export/columns.h"
#include "profile/amount.h"
#include "profile/outline.h"
#include "profile/scaling.h"
#include "profile/totals.h"

struct function {
    weight_t self[SIDE_COUNT], total[SIDE_COUNT];
    uint32_t rank, open_calls;
};

/* By rank. A recursive call adds nothing to its function's total. */
static struct function *tally(const struct outline *outline)
{
    const struct tree *tree = outline->profile->tree;
    struct function *functions = NEW_ARRAY(struct function, outline->sorted.count);
    struct totals totals[SIDE_COUNT] = {totals_of(tree, AFTER), totals_of(tree, BEFORE)};
    VEC(uint32_t) path = {0};
    for (struct walk walk = {.outline = outline}; walk_next(&walk);) {
        while (path.count > walk.depth)
            functions[path.items[--path.count]].open_calls--;
        uint32_t rank = VEC_NEXT(path) = outline_rank(outline, walk.node);
        struct function *function = &functions[rank];
        function->rank = rank;
        for (size_t column = 0; column < SIDE_COUNT; column++) {
            function->self[column] += tree_self(tree, walk.node, column);
            if (!function->open_calls)
                function->total[column] += totals_get(&totals[column], walk.node);
        }
        function->open_calls++;
    }
    free(path.items);
    totals_free(&totals[AFTER]);
    totals_free(&totals[BEFORE]);
    return functions;
}

/* In an ordinary profile, that is the weight itself. */
static weight_t change_of(const weight_t *columns)
{
    return MAX(columns[AFTER], columns[BEFORE]) - MIN(columns[AFTER], columns[BEFORE]);
}

static int compare_functions(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    int order = ORDER(change_of(b->self), change_of(a->self));
    order = order ? order : ORDER(change_of(b->total), change_of(a->total));
    return order ? order : ORDER(a->rank, b->rank);
}

struct cells {
    const struct profile *profile;
    struct columns table;
};

static void add_amount(struct cells *cells, const char *sign, weight_t weight)
{
    struct buffer amount = {0};
    buffer_add_text(&amount, sign);
    amount_print(&amount, tree_decimal(cells->profile->tree, weight),
                 profile_text(cells->profile, profile_shown_metric(cells->profile)->unit));
    columns_add(&cells->table, buffer_slice(&amount));
    buffer_free(&amount);
}

static void add_weights(struct cells *cells, const weight_t *columns)
{
    if (cells->profile->differential) {
        add_amount(cells, "", columns[BEFORE]);
        add_amount(cells, "", columns[AFTER]);
        add_amount(cells,
                   columns[AFTER] > columns[BEFORE]   ? "+"
                   : columns[AFTER] < columns[BEFORE] ? "-"
                                                      : "",
                   change_of(columns));
    } else {
        add_amount(cells, "", columns[AFTER]);
        buffer_printf(&cells->table.cells, "%.2f%%%c",
                      100 * (double)columns[AFTER] / (double)tree_total(cells->profile->tree, AFTER), '\0');
    }
}

void top_write(const struct profile *profile, size_t count, struct output *output)
{
    struct outline *outline = outline_new(profile);
    struct function *functions = tally(outline);
    count = MIN(count, outline->sorted.count - 1);
    qsort(functions + 1, outline->sorted.count - 1, sizeof *functions, compare_functions);

    struct cells cells = {profile, {profile->differential ? "rrrrrrl" : "rrrrl"}};
    buffer_add(&cells.table.cells, profile->differential
                                       ? SLICE("Self before\0after\0change\0Total before\0after\0change\0Function\0")
                                       : SLICE("Self\0%\0Total\0%\0Function\0"));
    for (size_t row = 1; row <= count; row++) {
        add_weights(&cells, functions[row].self);
        add_weights(&cells, functions[row].total);
        columns_add(&cells.table, profile_text(profile, outline->sorted.items[functions[row].rank]));
    }
    if (metric_is_scaled(profile_shown_metric(profile))) {
        scaling_describe(&output->text, profile, profile_shown_metric(profile), PLAIN_AMOUNTS);
        buffer_add_byte(&output->text, '\n');
    }
    columns_write(&cells.table, &output->text);
    free(functions);
    outline_free(outline);
}
