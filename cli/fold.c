#include "cli/fold.h"

#include "export/folded.h"
#include "export/info.h"
#include "export/top.h"

void fold_inputs(struct command *command, const struct fold_options *options)
{
    command->reading.needs = (struct needs){.all_metrics = options->info, .timeline = options->info};
    struct output output;
    if (!command_default_input(command) || !command_open_output(command, &output))
        return;
    struct profile *profile = command_load(command);
    if (!profile || !command_may_write(command, profile, &output)) {
        profile_free(profile);
        output_abandon(&output);
        return;
    }
    if (tree_is_empty(profile->tree))
        diag_note(&command->diag, "%s", buffer_string(&command->why_empty));
    else if (options->info)
        info_write(profile, &output);
    else if (options->top)
        top_write(profile, options->top, &output);
    else if (command->reading.flame_chart)
        folded_write_timeline(profile, &output);
    else
        folded_write(profile, &output);
    output_commit(&output, &command->diag);
    profile_free(profile);
}
