/* A report as a table for people: in aligned text, or in Markdown. Both have the same cells. */
#include "core/utf8.h"
#include "export/columns.h"
#include "export/report_forms.h"
#include "profile/scaling.h"

enum { NUMBER_CELLS = 4, MOST_INDENTED = 40 };

static void add_amount(struct buffer *out, const struct profile *profile, weight_t weight)
{
    struct buffer amount = {0};
    amount_print(&amount, tree_decimal(profile->tree, weight),
                 profile_text(profile, profile_shown_metric(profile)->unit));
    utf8_add_printable(out, buffer_slice(&amount));
    buffer_free(&amount);
}

/* Adds the change as an amount, then the separator, and then the change in percent. */
static void add_change(struct buffer *out, const struct profile *profile, const weight_t *sides, struct slice separator)
{
    buffer_add_text(out, sides[AFTER] > sides[BEFORE] ? "+" : sides[AFTER] < sides[BEFORE] ? "-" : "");
    add_amount(out, profile, size_of_change(sides));
    buffer_add(out, separator);
    if (sides[BEFORE])
        buffer_printf(out, "%+.1f%%", percent_of_change(sides));
    else
        buffer_add_text(out, sides[AFTER] ? "new" : "");
}

/* The lines above the table. */
static void add_summary(struct buffer *out, const struct report *report)
{
    const struct profile *profile = report->profile;
    const struct metric *metric = profile_shown_metric(profile);
    const weight_t totals[SIDE_COUNT] = {tree_total(profile->tree, AFTER), tree_total(profile->tree, BEFORE)};
    buffer_add(out, buffer_slice(&report->verdict));
    if (metric_is_scaled(metric)) {
        scaling_describe(out, profile, metric, PLAIN_AMOUNTS);
        buffer_add_byte(out, '\n');
    }
    buffer_add_text(out, "Total");
    if (metric->name && metric->name != metric->unit)
        buffer_printf(out, " %s", profile_text(profile, metric->name).data);
    buffer_add_text(out, ": ");
    if (profile->differential) {
        add_amount(out, profile, totals[BEFORE]);
        buffer_add_text(out, " before, ");
        add_amount(out, profile, totals[AFTER]);
        buffer_add_text(out, " after (");
        add_change(out, profile, totals, SLICE(", "));
        buffer_add_byte(out, ')');
    } else {
        add_amount(out, profile, totals[AFTER]);
    }
    if (metric->samples[AFTER] && !profile->differential && metric->samples[AFTER] != totals[AFTER]) {
        buffer_add_text(out, " in ");
        decimal_print_grouped(out, decimal_whole(metric->samples[AFTER]));
        buffer_add_text(out, metric->samples[AFTER] == 1 ? " sample" : " samples");
    }
    buffer_add_byte(out, '\n');
}

static void add_share(struct buffer *cells, const struct profile *profile, weight_t part, weight_t whole)
{
    add_amount(cells, profile, part);
    buffer_printf(cells, "%c%.2f%%%c", '\0', 100 * (double)part / (double)whole, '\0');
}

/* Adds a row's four cells of numbers. A caller's or callee's percentage is a share of `function_total`, the total of
 * the function that it is listed under. */
static void add_numbers(struct buffer *cells, const struct report *report, const struct report_row *row,
                        weight_t function_total)
{
    const struct profile *profile = report->profile;
    const struct function *weights = &row->weights;
    if (profile->differential) {
        const weight_t *sides = report->by_total ? weights->total : weights->self;
        add_amount(cells, profile, sides[BEFORE]);
        buffer_add_byte(cells, '\0');
        add_amount(cells, profile, sides[AFTER]);
        buffer_add_byte(cells, '\0');
        add_change(cells, profile, sides, SLICE("\0"));
        buffer_add_byte(cells, '\0');
    } else if (row->role == ROLE_FUNCTION) {
        add_share(cells, profile, weights->self[AFTER], tree_total(profile->tree, AFTER));
        add_share(cells, profile, weights->total[AFTER], tree_total(profile->tree, AFTER));
    } else {
        buffer_add(cells, SLICE("\0\0"));
        add_share(cells, profile, weights->total[AFTER], function_total);
    }
}

typedef void name_writer(struct buffer *cell, struct slice name);

/* Adds the headings and then all rows. Each cell ends in a NUL. */
static void add_cells(struct buffer *cells, const struct report *report, const char *indent, name_writer *add_name)
{
    static const char *const roles[] = {[ROLE_FUNCTION] = "", [ROLE_CALLER] = "called by ", [ROLE_CALLEE] = "calls "};
    if (report->profile->differential) {
        buffer_add_text(cells, report->by_total ? "Total" : "Self");
        buffer_add(cells, SLICE(" before\0After\0Change\0%\0Function\0"));
    } else {
        buffer_add(cells, SLICE("Self\0%\0Total\0%\0Function\0"));
    }
    weight_t function_total = 0;
    VEC_EACH(row, report->rows) {
        function_total = row->role == ROLE_FUNCTION ? row->weights.total[AFTER] : function_total;
        add_numbers(cells, report, row, function_total);
        for (size_t i = 0; i < MIN(row->depth, MOST_INDENTED) + 2 * (row->role != ROLE_FUNCTION); i++)
            buffer_add_text(cells, indent);
        if (row->depth > MOST_INDENTED)
            buffer_printf(cells, "(%zu) ", row->depth);
        buffer_add_text(cells, roles[row->role]);
        add_name(cells, row->name);
        buffer_add_byte(cells, '\0');
    }
}

static void add_lines(struct buffer *out, struct slice lines, name_writer *add_line, const char *ending)
{
    while (lines.size) {
        add_line(out, slice_take_until(&lines, '\n'));
        buffer_add_text(out, ending);
    }
}

void report_write_text(const struct report *report, unsigned width, struct buffer *out)
{
    struct buffer summary = {0};
    add_summary(&summary, report);
    add_lines(out, buffer_slice(&summary), utf8_add_printable, "\n");
    buffer_free(&summary);
    if (!report->rows.count)
        return;
    struct columns table = {"rrrrl", .width = width};
    add_cells(&table.cells, report, " ", utf8_add_printable);
    columns_write(&table, out);
}

/* Adds text with a backslash before whatever Markdown would interpret. That is not enough for a function's name: sites
 * look for `@user` and `#123` after the backslashes are gone. So names go through add_code(). */
static void add_escaped(struct buffer *out, struct slice text)
{
    struct buffer printable = {0};
    utf8_add_printable(&printable, text);
    for (size_t i = 0; i < printable.size; i++) {
        if (is_one_of(printable.data[i], "\\`*_[]<>|~&#$!"))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, printable.data[i]);
    }
    buffer_free(&printable);
}

static void add_code(struct buffer *out, struct slice name)
{
    struct buffer printable = {0};
    utf8_add_printable(&printable, name);
    size_t fence = 1, run = 0;
    for (size_t i = 0; i < printable.size; i++) {
        run = printable.data[i] == '`' ? run + 1 : 0;
        fence = MAX(fence, run + 1);
    }
    const char *padding = fence > 1 || !name.size ? " " : "";
    for (size_t i = 0; i < fence; i++)
        buffer_add_byte(out, '`');
    buffer_add_text(out, padding);
    for (size_t i = 0; i < printable.size; i++) {
        /* A bar ends a table's cell even within code, so it needs a backslash. If the name has its own backslash just
         * before, a space separates the two, or some renderers would read them as a pair. */
        if (printable.data[i] == '|')
            buffer_add_text(out, i && printable.data[i - 1] == '\\' ? " \\" : "\\");
        buffer_add_byte(out, printable.data[i]);
    }
    buffer_add_text(out, padding);
    for (size_t i = 0; i < fence; i++)
        buffer_add_byte(out, '`');
    buffer_free(&printable);
}

void report_write_markdown(const struct report *report, unsigned width, struct buffer *out)
{
    struct buffer text = {0};
    add_summary(&text, report);
    add_lines(out, buffer_slice(&text), add_escaped, "\n\n");
    text.size = 0;
    if (report->rows.count)
        add_cells(&text, report, "&ensp;", add_code);
    struct slice cells = buffer_slice(&text);
    for (size_t row = 0; cells.size; row++) {
        for (size_t i = 0; i < NUMBER_CELLS; i++) {
            buffer_add_text(out, "| ");
            add_escaped(out, slice_take_until(&cells, '\0'));
            buffer_add_byte(out, ' ');
        }
        buffer_printf(out, "| %s |\n", slice_take_until(&cells, '\0').data);
        if (!row)
            buffer_add_text(out, "| ---: | ---: | ---: | ---: | :--- |\n");
    }
    buffer_free(&text);
}
