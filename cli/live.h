/* A command's steps when its input is a recording that it makes itself, with --record or --attach. */
#pragma once

#include "cli/command.h"

/* Opens the file of --keep, and sees to it that nothing else gets into `result`, the command's open output. */
bool live_prepare(struct command *command, const struct output *result);

/* Records, and reads the recording as perf writes it. NULL on failure. */
struct profile *live_load(struct command *command);

/* Puts the file of --keep in place if there is one and all went well, and otherwise drops it. */
void live_end(struct command *command);
