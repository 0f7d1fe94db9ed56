/* The options that say what stackcollapse writes. */
#include "core/pattern.h"
#include "lib/folding.h"

#define FIELD(name) offsetof(struct fold_options, name)

static bool set_writer(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    const struct writer *named = *(const struct writer **)field = writer_named(value);
    for (const struct writer *writer = writers; writer->name; writer++)
        buffer_printf(allowed, "%s%s", writer == writers ? "" : writer[1].name ? ", " : " or ", writer->name);
    return named != NULL;
}

static bool set_top(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    *(unsigned *)field = USUAL_ROWS;
    return !value || set_count(spec, value, field, allowed);
}

static bool set_order(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    bool ok = set_choice(spec, value, field, allowed);
    *(unsigned *)field += BY_SELF; /* the choices leave out BY_DEFAULT */
    return ok;
}

static bool set_callers(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    return pattern_check(value, allowed) && set_text(spec, value, field, allowed);
}

static bool set_tree(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    if (!set_share(spec, value ? value : "1%", field, allowed))
        return false;
    *(double *)field = MAX(*(double *)field, 1e-300); /* 0 would ask for no tree */
    return true;
}

static bool set_gate(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    struct fold_options *options = field;
    options->has_gate = true;
    return set_share(spec, value, &options->allowed_growth, allowed);
}

const struct option_spec fold_option_specs[] = {
    {"to", "FORM", set_writer, FIELD(writer), "Write folded, pprof or speedscope; a report as text, markdown or json"},
    {"top", "[=N]", set_top, FIELD(top), "Report the N heaviest functions (20), or the largest changes", .least = 1,
     .most = 1e9},
    {"by", "WEIGHT", set_order, FIELD(by), "Order --top by this weight",
     .choices = (const char *const[]){"self", "total", NULL}},
    {"callers", "REGEX", set_callers, FIELD(callers), "Report the callers and callees of the functions that match"},
    {"tree", "[=SHARE]", set_tree, FIELD(tree_share), "Report the call tree, down to this share of the total (1%)",
     .most = 100},
    {"fail-above", "SHARE", set_gate, 0, "With --diff, exit 3 if the total or a function grew by more than this share",
     .most = 10000},
    {"info", NULL, set_flag, FIELD(info), "Print the format, metrics, duration and threads"},
    {0},
};
