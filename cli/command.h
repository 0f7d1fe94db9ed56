/* What the commands share: options for reading, --help, --version, the inputs and the output. */
#pragma once

#include "cli/describe.h"
#include "cli/live.h"
#include "core/output_file.h"
#include "lib/job.h"
#include "record/options.h"

struct command {
    /* Set by the program. */
    const char *name, *usage, *summary;
    const struct option_group *own_options;
    bool is_plain; /* takes no options for recording, reading or filtering */

    struct job job;
    struct record_options recording;
    string_list inputs; /* with --record, the command */
    const char *output_path;
    enum description description;
    bool quiet, help, version, list_formats;
    struct live live;
};

/* False if the program should end now: after --help, or a wrong call. */
bool command_parse(struct command *command, char **argv);

/* With no input named, takes standard input, unless that is a terminal or there is something to record. */
bool command_default_input(struct command *command);

/* Fails if the output would replace this file, which may be NULL. */
bool command_spares(struct command *command, const char *path);

/* Spares every input. Opens the file of --keep too. */
bool command_open_output(struct command *command, struct output *output);

/* Reads the inputs, or records, and applies the filters. NULL on failure. */
struct profile *command_load(struct command *command, struct needs of_output);

/* Fails if the profile has no samples and the output is a file, which a mistyped filter must not destroy. */
bool command_may_write(struct command *command, const struct profile *profile, const struct output *output);

/* Prints the notes and any error, and gives the exit status: a recorded command's, if that failed. */
int command_end(struct command *command);
