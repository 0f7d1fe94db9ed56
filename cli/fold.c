#include "cli/fold.h"

#include <unistd.h>

/* In `--top 5`, the 5 is parsed as an input, because an optional value needs its `=`. This explains that mistake. */
static bool check_inputs(struct command *command, const struct fold_options *options)
{
    VEC_EACH(input, command->inputs) {
        struct slice number = slice_of(*input);
        const char *option = options->tree_share > 0 ? "tree" : options->top ? "top" : NULL;
        struct decimal unused;
        slice_drop_suffix(&number, "%");
        if (option && !command->job.reading.is_live && decimal_parse(number, &unused) && access(*input, F_OK) != 0)
            return diag_misuse(&command->job.diag, "there is no file '%s'; if it is meant for --%s, write --%s=%s",
                               *input, option, option, *input);
    }
    return true;
}

static bool check_call(struct command *command, const struct fold_options *options, const struct writer *writer)
{
    struct diag *diag = &command->job.diag;
    if (!folding_check(options, writer, command->job.reading.diff, diag))
        return false;
    if (!options->writer && command->output_path && path_has_ending(command->output_path, ".svg .html .png .pdf"))
        return diag_misuse(diag, "stackcollapse draws no pictures; use flamegraph for %s", command->output_path);
    if (writer->is_binary && is_standard_output(command->output_path) && isatty(STDOUT_FILENO))
        return diag_misuse(diag, "%s is binary, and is not written to a terminal; use -o FILE or a pipe", writer->name);
    return check_inputs(command, options) && command_default_input(command);
}

void fold_inputs(struct command *command, const struct fold_options *options)
{
    const struct writer *writer = folding_writer(options, command->output_path);
    struct output output;
    if (!check_call(command, options, writer) || !command_open_output(command, &output))
        return;
    struct profile *profile = command_load(command, folding_needs(options, writer));
    if (profile && command_may_write(command, profile, &output) &&
        folding_write(&command->job, profile, options, writer, &output))
        output_commit(&output, &command->job.diag);
    output_abandon(&output);
    profile_free(profile);
}
