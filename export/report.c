#include "export/report.h"

#include "profile/filter.h"

void report_add(struct report *report, const struct functions *functions, struct function weights,
                enum report_role role)
{
    VEC_NEXT(report->rows) = (struct report_row){functions_name(functions, weights.rank), weights, role};
}

static function_list rank_functions(const struct functions *functions, bool by_total, const bool *is_wanted)
{
    function_list list = {0};
    VEC_EACH(function, functions->by_rank)
        if (function->rank &&
            (is_wanted ? is_wanted[function->rank] : size_of_change(by_total ? function->total : function->self) > 0))
            VEC_NEXT(list) = *function;
    functions_sort(&list, by_total);
    return list;
}

void report_top(struct report *report, size_t count)
{
    struct functions functions = functions_of(report->profile);
    function_list list = rank_functions(&functions, report->by_total, NULL);
    report->kind = "top";
    for (size_t i = 0; i < MIN(count, list.count); i++)
        report_add(report, &functions, list.items[i], ROLE_FUNCTION);
    free(list.items);
    functions_free(&functions);
}

static void add_neighbours(struct report *report, const struct functions *functions, function_list *list,
                           enum report_role role, size_t count)
{
    functions_sort(list, true);
    for (size_t i = 0; i < MIN(count, list->count); i++)
        report_add(report, functions, list->items[i], role);
}

void report_callers(struct report *report, const char *pattern, size_t count)
{
    struct functions functions = functions_of(report->profile);
    const struct outline *outline = functions.outline;
    bool *matches = filter_match(report->profile, pattern), *is_wanted = NEW_ARRAY(bool, outline->sorted.count);
    for (size_t rank = 1; rank < outline->sorted.count; rank++)
        is_wanted[rank] = matches[outline->sorted.items[rank]];
    function_list list = rank_functions(&functions, true, is_wanted), callers = {0}, callees = {0};
    report->kind = "callers";
    report->by_total = true;
    if (!list.count)
        buffer_add_text(&report->verdict, "No function matches.\n");
    if (list.count > count)
        buffer_printf(&report->verdict, "These are the heaviest %zu of %zu matches; --top=N shows more.\n", count,
                      list.count);
    for (size_t i = 0; i < MIN(count, list.count); i++) {
        functions_neighbours(&functions, list.items[i].rank, &callers, &callees);
        report_add(report, &functions, list.items[i], ROLE_FUNCTION);
        add_neighbours(report, &functions, &callers, ROLE_CALLER, count);
        add_neighbours(report, &functions, &callees, ROLE_CALLEE, count);
    }
    free(callers.items);
    free(callees.items);
    free(list.items);
    free(matches);
    free(is_wanted);
    functions_free(&functions);
}

struct pending_node {
    struct report_row row;
    node_id node;
};

static weight_t larger_total(const struct report_row *row)
{
    return MAX(row->weights.total[AFTER], row->weights.total[BEFORE]);
}

static int compare_lightest_first(const void *left, const void *right)
{
    const struct report_row *a = &((const struct pending_node *)left)->row;
    const struct report_row *b = &((const struct pending_node *)right)->row;
    return larger_total(a) != larger_total(b) ? ORDER(larger_total(a), larger_total(b))
                                              : ORDER(b->weights.rank, a->weights.rank);
}

void report_tree(struct report *report, double least_share)
{
    const struct tree *tree = report->profile->tree;
    struct functions functions = functions_of(report->profile);
    const struct outline *outline = functions.outline;
    double least = least_share * (double)MAX(tree_total(tree, AFTER), tree_total(tree, BEFORE));
    VEC(struct pending_node) pending = {0};
    VEC_NEXT(pending) = (struct pending_node){.node = ROOT};
    report->kind = "tree";
    report->by_total = true;
    while (pending.count) {
        struct pending_node parent = pending.items[--pending.count];
        size_t first = pending.count;
        if (parent.node != ROOT)
            VEC_NEXT(report->rows) = parent.row;
        for (size_t i = 0; i < outline_child_count(outline, parent.node); i++) {
            node_id node = outline_children(outline, parent.node)[i];
            struct report_row row = {profile_node_name(report->profile, node),
                                     {.rank = outline_rank(outline, node)},
                                     .depth = parent.row.depth + (parent.node != ROOT)};
            for (size_t side = 0; side < SIDE_COUNT; side++) {
                row.weights.self[side] = tree_self(tree, node, side);
                row.weights.total[side] = totals_get(&functions.totals[side], node);
            }
            if ((double)larger_total(&row) >= least)
                VEC_NEXT(pending) = (struct pending_node){row, node};
        }
        qsort(pending.items + first, pending.count - first, sizeof *pending.items, compare_lightest_first);
    }
    free(pending.items);
    functions_free(&functions);
}

void report_free(struct report *report)
{
    free(report->rows.items);
    buffer_free(&report->verdict);
}
