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

/* Whether the open file is the one that was mapped. If not, `*problem` is set to a message that suits a binary's
 * `problem`. */
bool proof_holds(const struct origin *origin, const struct mapped_file *mapped, int fd, const char **problem);

/* Looks for the mapped file at its path, and then through the process's entries in /proc. Returns a descriptor for the
 * caller to close, or -1 with the reason in `*problem`. */
int proof_open(const struct origin *origin, const struct mapped_file *mapped, const char **problem);

/* perf fills its table of build ids when the recording ends, from whatever files are at the paths by then. This returns
 * true if the file was replaced between being mapped and that moment, so that the table has the wrong build id for
 * it. */
bool proof_was_replaced_while_recording(const struct origin *origin, const struct mapped_file *mapped);
