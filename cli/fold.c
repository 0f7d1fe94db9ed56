#include "cli/fold.h"

#include "core/system.h"
#include "export/gate.h"
#include "export/info.h"

#include <unistd.h>

enum { USUAL_ROWS = 20 };

static bool wants_report(const struct fold_options *options)
{
    return options->top || options->by || options->callers || options->tree_share > 0 || options->has_gate;
}

/* An optional value must be joined to its option, or it is taken for a file. */
static bool check_inputs(struct command *command, const struct fold_options *options)
{
    VEC_EACH(input, command->inputs) {
        struct slice number = slice_of(*input);
        const char *option = options->tree_share > 0 ? "tree" : options->top ? "top" : NULL;
        struct decimal unused;
        slice_drop_suffix(&number, "%");
        if (option && !command->reading.is_live && decimal_parse(number, &unused) && access(*input, F_OK) != 0)
            return diag_misuse(&command->diag, "there is no file '%s'; if it is meant for --%s, write --%s=%s", *input,
                               option, option, *input);
    }
    return true;
}

static bool check_call(struct command *command, const struct fold_options *options, const struct writer *writer)
{
    struct diag *diag = &command->diag;
    if (options->info && (wants_report(options) || options->writer))
        return diag_misuse(diag, "--info goes with no other report, and has one form");
    if (options->callers && options->tree_share > 0)
        return diag_misuse(diag, "--callers and --tree are two reports; ask for one");
    if (options->has_gate && !command->reading.diff)
        return diag_misuse(diag, "--fail-above judges a comparison; add --diff BEFORE AFTER");
    if (options->has_gate && (options->by || options->callers || options->tree_share > 0))
        return diag_misuse(diag, "--fail-above writes a report of its own, without --by, --callers or --tree");
    if (wants_report(options) && !writer->write_report)
        return diag_misuse(diag, "a report is written as text, markdown or json, not as %s", writer->name);
    if (!options->writer && command->output_path && path_has_ending(command->output_path, ".svg .html .png .pdf"))
        return diag_misuse(diag, "stackcollapse draws no pictures; use flamegraph for %s", command->output_path);
    bool uses_stdout = !command->output_path || strcmp(command->output_path, "-") == 0;
    if (writer->is_binary && uses_stdout && isatty(STDOUT_FILENO))
        return diag_misuse(diag, "%s is binary, and is not written to a terminal; use -o FILE or a pipe", writer->name);
    return check_inputs(command, options) && command_default_input(command);
}

/* A mistyped filter must not make a gate that always passes. */
static bool check_gate_has_samples(struct command *command, const struct fold_options *options,
                                   const struct profile *profile)
{
    return !options->has_gate || !tree_is_empty(profile->tree) ||
           diag_misuse(&command->diag, "%s, so there is nothing to judge", buffer_string(&command->why_empty));
}

/* Gives whether the report found a regression. */
static bool write_report(const struct command *command, const struct profile *profile,
                         const struct fold_options *options, const struct writer *writer, struct output *output)
{
    struct report report = {.profile = profile, .by_total = options->by == BY_TOTAL};
    size_t count = options->top ? options->top : USUAL_ROWS;
    struct gate gate = {options->allowed_growth, command->filters.normalize, command->reading.samples};
    if (options->has_gate)
        gate_judge(&report, &gate, count);
    else if (options->callers)
        report_callers(&report, options->callers, count);
    else if (options->tree_share > 0)
        report_tree(&report, options->tree_share);
    else
        report_top(&report, count);
    writer->write_report(&report, system_terminal_width(output->fd), &output->text);
    bool has_regressed = report.has_failed;
    report_free(&report);
    return has_regressed;
}

void fold_inputs(struct command *command, const struct fold_options *options)
{
    const struct writer *writer =
        options->writer ? options->writer : writer_for_path(command->output_path, wants_report(options));
    command->reading.needs = options->info ? (struct needs){.all_metrics = true, .timeline = true} : writer->needs;
    struct output output;
    if (!check_call(command, options, writer) || !command_open_output(command, &output))
        return;
    struct profile *profile = command_load(command);
    bool ok =
        profile && check_gate_has_samples(command, options, profile) && command_may_write(command, profile, &output);
    bool has_regressed = false;
    if (ok)
        output.threads = command_threads_for(command, profile);
    if (ok && tree_is_empty(profile->tree))
        diag_note(&command->diag, "%s", buffer_string(&command->why_empty));
    else if (ok && options->info)
        info_write(profile, &output);
    else if (ok && writer->write_report)
        has_regressed = write_report(command, profile, options, writer, &output);
    else if (ok)
        ok = writer->write_profile(profile, &output, &command->diag);
    if (ok)
        output_commit(&output, &command->diag);
    if (has_regressed)
        diag_regression(&command->diag, "a regression: growth of more than %g%% of Before's total",
                        100 * options->allowed_growth);
    output_abandon(&output);
    profile_free(profile);
}
