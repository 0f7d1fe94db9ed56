/* Finding the very file that a process mapped, with proof that it is that file and is as it was then. */
#pragma once

#include "collapse/symbols/files.h"
#include "collapse/symbols/origin.h"

/* What a recording says of one mapping of a file. */
struct mapped_file {
    struct slice path;
    struct build_id build_id;
    struct file_identity identity;
    uint32_t pid; /* 0 if the input is text, which names no process that could be asked */
    uint64_t start, end;
    uint64_t time; /* by perf's clock; 0 if it was mapped before the recording began */
};

/* Whether the open file is the one. If not, gives the cause, as a binary's `problem`. */
bool proof_holds(const struct origin *origin, const struct mapped_file *mapped, int fd, const char **problem);

/* Looks at the file's path, and then through /proc. A descriptor, or -1 with the cause. */
int proof_open(const struct origin *origin, const struct mapped_file *mapped, const char **problem);

/* perf fills its table of build ids when the recording ends, from the files that are at those paths by then. This tells
 * whether the file was replaced before that, so that the table speaks of another one. */
bool proof_was_replaced_while_recording(const struct origin *origin, const struct mapped_file *mapped);
