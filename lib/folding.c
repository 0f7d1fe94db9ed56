#include "lib/folding.h"

#include "core/system.h"
#include "export/gate.h"
#include "export/info.h"

static bool wants_report(const struct fold_options *options)
{
    return options->top || options->by || options->callers || options->tree_share > 0 || options->has_gate;
}

const struct writer *folding_writer(const struct fold_options *options, const char *path)
{
    return options->writer ? options->writer : writer_for_path(path, wants_report(options));
}

bool folding_check(const struct fold_options *options, const struct writer *writer, bool is_comparison,
                   struct diag *diag)
{
    if (options->info && (wants_report(options) || options->writer))
        return diag_misuse(diag, "--info goes with no other report, and has one form");
    if (options->callers && options->tree_share > 0)
        return diag_misuse(diag, "--callers and --tree are two reports; ask for one");
    if (options->has_gate && !is_comparison)
        return diag_misuse(diag, "--fail-above judges a comparison; add --diff BEFORE AFTER");
    if (options->has_gate && (options->by || options->callers || options->tree_share > 0))
        return diag_misuse(diag, "--fail-above writes a report of its own, without --by, --callers or --tree");
    if (wants_report(options) && !writer->write_report)
        return diag_misuse(diag, "a report is written as text, markdown or json, not as %s", writer->name);
    return true;
}

struct needs folding_needs(const struct fold_options *options, const struct writer *writer)
{
    return options->info ? (struct needs){.all_metrics = true, .timeline = true} : writer->needs;
}

static void write_report(struct job *job, const struct profile *profile, const struct fold_options *options,
                         const struct writer *writer, struct output *output)
{
    struct report report = {.profile = profile, .by_total = options->by == BY_TOTAL};
    size_t count = options->top ? options->top : USUAL_ROWS;
    struct gate gate = {options->allowed_growth,
                        job->filters.normalize || metric_is_scaled(profile_shown_metric(profile)),
                        job->reading.samples};
    if (options->has_gate)
        gate_judge(&report, &gate, count);
    else if (options->callers)
        report_callers(&report, options->callers, count);
    else if (options->tree_share > 0)
        report_tree(&report, options->tree_share);
    else
        report_top(&report, count);
    writer->write_report(&report, system_terminal_width(output->fd), &output->text);
    if (report.has_failed)
        diag_regression(&job->diag, "a regression: growth of more than %g%% of Before's total",
                        100 * options->allowed_growth);
    report_free(&report);
}

bool folding_write(struct job *job, const struct profile *profile, const struct fold_options *options,
                   const struct writer *writer, struct output *output)
{
    output->threads = job_threads_for(job, profile);
    /* A mistyped filter must not make a gate that always passes. */
    if (tree_is_empty(profile->tree) && options->has_gate)
        return diag_misuse(&job->diag, "%s, so there is nothing to judge", buffer_string(&job->why_empty));
    if (tree_is_empty(profile->tree))
        diag_note(&job->diag, "%s", buffer_string(&job->why_empty));
    else if (options->info)
        info_write(profile, output);
    else if (writer->write_report)
        write_report(job, profile, options, writer, output);
    else
        return writer->write_profile(profile, output, &job->diag);
    return true;
}
