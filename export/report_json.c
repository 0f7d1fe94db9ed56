#include "export/json.h"
#include "export/report_forms.h"

enum { REPORT_VERSION = 1 };

static void add_text_field(struct buffer *out, const char *key, struct slice text)
{
    buffer_printf(out, ", \"%s\": ", key);
    if (text.size)
        json_add_string(out, text);
    else
        buffer_add_text(out, "null");
}

/* Adds a field that holds a number or, in a differential, an object with both sides and the change. */
static void add_sides(struct buffer *out, const char *key, const struct profile *profile, const weight_t *sides,
                      unsigned decimals)
{
    buffer_printf(out, ", \"%s\": ", key);
    if (!profile->differential) {
        decimal_print(out, (struct decimal){sides[AFTER], decimals});
        return;
    }
    buffer_add_text(out, "{\"before\": ");
    decimal_print(out, (struct decimal){sides[BEFORE], decimals});
    buffer_add_text(out, ", \"after\": ");
    decimal_print(out, (struct decimal){sides[AFTER], decimals});
    buffer_printf(out, ", \"change\": %s", sides[AFTER] < sides[BEFORE] ? "-" : "");
    decimal_print(out, (struct decimal){size_of_change(sides), decimals});
    if (sides[BEFORE])
        buffer_printf(out, ", \"percent\": %.4f}", percent_of_change(sides));
    else
        buffer_add_text(out, ", \"percent\": null}");
}

static void add_row(struct buffer *out, const struct report *report, const struct report_row *row)
{
    static const char *const roles[] = {
        [ROLE_FUNCTION] = "function", [ROLE_CALLER] = "caller", [ROLE_CALLEE] = "callee"};
    unsigned decimals = tree_decimal(report->profile->tree, 0).decimals;
    buffer_add_text(out, "  {\"name\": ");
    json_add_string(out, row->name);
    buffer_printf(out, ", \"role\": \"%s\", \"depth\": %zu", roles[row->role], row->depth);
    add_sides(out, "self", report->profile, row->weights.self, decimals);
    add_sides(out, "total", report->profile, row->weights.total, decimals);
    buffer_add_byte(out, '}');
}

void report_write_json(const struct report *report, unsigned width, struct buffer *out)
{
    const struct profile *profile = report->profile;
    const struct metric *metric = profile_shown_metric(profile);
    const struct tree *tree = profile->tree;
    buffer_printf(out, "{\"version\": %d, \"report\": \"%s\"", REPORT_VERSION, report->kind);
    add_text_field(out, "metric", profile_text(profile, metric->name));
    add_text_field(out, "unit", profile_text(profile, metric->unit));
    add_sides(out, "total", profile, (weight_t[]){tree_total(tree, AFTER), tree_total(tree, BEFORE)},
              tree_decimal(tree, 0).decimals);
    if (metric->samples[AFTER])
        add_sides(out, "samples", profile, (weight_t[]){metric->samples[AFTER], metric->samples[BEFORE]}, 0);
    if (metric_is_scaled(metric))
        buffer_printf(out, ", \"before_scaled_by\": %.9g", metric_scale(metric));
    add_text_field(out, "verdict",
                   slice_trim_right(slice_first(buffer_slice(&report->verdict), report->verdict.size - 1)));
    buffer_printf(out, ", \"failed\": %s, \"rows\": [", report->has_failed ? "true" : "false");
    VEC_EACH(row, report->rows) {
        buffer_add_text(out, row == report->rows.items ? "\n" : ",\n");
        add_row(out, report, row);
    }
    buffer_add_text(out, "\n]}\n");
}
