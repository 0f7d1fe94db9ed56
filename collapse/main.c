#include "collapse/command.h"
#include "collapse/folded_writer.h"

static void run(struct command *command)
{
    struct output output;
    if (!command_open_output(command, &output))
        return;
    struct profile *profile = command_load(command);
    if (!profile) {
        output_abandon(&output);
        return;
    }
    if (tree_is_empty(profile->tree))
        diag_note(&command->diag, "there are no samples");
    folded_write(profile, &output);
    output_commit(&output, &command->diag);
    profile_free(profile);
}

int main(int argc, char **argv)
{
    struct command command = {
        .name = "stackcollapse",
        .usage = "[OPTION]... [FILE]...",
        .summary = "Fold profiles into one line per stack. With no FILE, or with -, read standard input.\n"
                   "The format and any compression are found from the content. Several inputs are merged.",
    };
    if (command_parse(&command, argv))
        run(&command);
    return command_end(&command);
}
