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
    bool has_few_options; /* it takes none for recording, reading or filtering */

    struct job job;
    struct record_options recording;
    string_list inputs; /* paths; or with --record, the words of the command to run */
    const char *output_path;
    enum description description;
    bool quiet, help, version, list_formats;
    struct live live;
};

/* Parses and checks the command line. Returns false if there is no more to do, as after --help or a wrong option. */
bool command_parse(struct command *command, char **argv);

/* Makes standard input the input, if none was named and there is nothing to record. Fails if that is a terminal. */
bool command_default_input(struct command *command);

/* Fails if the output would replace the input at this path. The path may be NULL. */
bool command_check_not_output(struct command *command, const char *path);

/* Opens the output, and the file of --keep if there is one. Fails if either would replace an input. */
bool command_open_output(struct command *command, struct output *output);

/* Reads the inputs, or records, and applies the filters. Returns a profile that the caller owns, or NULL on failure. */
struct profile *command_load(struct command *command, struct needs of_output);

/* Fails if the profile has no samples and the output is a file, which a mistyped filter must not destroy. */
bool command_may_write(struct command *command, const struct profile *profile, const struct output *output);

/* Prints the notes and any error, frees what the command holds, and returns the exit status. If a recorded command
 * failed, that is its status. */
int command_end(struct command *command);
