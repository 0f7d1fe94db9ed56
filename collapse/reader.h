/* What a format provides. This is the one header that a format's reader needs. */
#pragma once

#include "collapse/sink.h"

/* A probe's answer. MATCH_MORE means that it needs more of the input to decide. */
enum match { MATCH_NO, MATCH_MORE, MATCH_PLAUSIBLE, MATCH_CERTAIN };

/* Which format wins when several match equally well; the first here is the strongest. A real profile beats stack dumps
 * and exceptions, since those can turn up in any log, including one that holds a profile. */
enum standing { STANDING_PROFILE, STANDING_DUMP, STANDING_EXCEPTIONS };

/* The start of an input. */
struct head {
    struct slice bytes;
    struct slice text; /* the same, without a last line that is cut off */
    /* True if the input ends here. */
    bool is_whole;
};

struct format {
    const char *name;
    const char *summary;
    const char *aliases; /* other names, separated by spaces, such as those of other tools' collapsers */

    enum standing standing;
    const struct family *family; /* optional */
    const char *cure_for_loss;   /* optional: another way to lose fewer samples than a lower rate */

    /* Returns true for a "telling" line: one that this format writes, and that no other format or ordinary log does.
     * Detection looks for such lines. They also reveal where this format begins in the middle of another one. */
    bool (*is_telling)(struct slice line);

    /* Optional. Decides whether the input is in this format. Without a probe, one telling line in the head is proof. */
    enum match (*probe)(const struct head *head);

    bool is_folded; /* true for folded text and its dialects */

    /* If set, the input is recognised only to be refused, with this message. */
    const char *refusal;

    /* Optional. May replace the source and the format, as perf.data does when it has to be read through `perf script`.
     * The new source then owns the old one. The caller frees whichever source is left in `*source`. */
    bool (*convert)(struct source **source, const struct format **format, const struct read_options *options,
                    struct diag *diag);

    /* Optional. Returns the plan: whatever all threads must agree on, such as which columns the input has. `parse` must
     * not change the plan. `close` frees it, or free() does if there is no `close`. The sink has no lines yet. */
    void *(*open)(const struct head *head, struct sink *sink);
    void (*close)(void *plan);

    /* Optional. Returns true if a record starts at `line`, so that the input can be split there without changing how it
     * reads. If a format has this, `parse` is called for blocks of whole records, on several threads at once. If not,
     * `parse` is called once, for the whole source. */
    bool (*starts_record)(const void *plan, struct slice previous, struct slice line);

    void (*parse)(const void *plan, struct sink *sink);

    /* Optional. Is shown all emitted stacks in the order of the input, a batch at a time and on one thread at a time.
     * It may change the plan and the stacks' metrics. */
    void (*review)(void *plan, struct sink *sink, struct emitted *stacks, size_t count);

    /* Optional. Is called once, after the last stack has been reviewed. */
    void (*finish)(void *plan, struct sink *sink);
};

/* For probes: takes the next line of the head, and gives up after `*budget` lines. */
static inline bool probe_line(struct slice *text, struct slice *line, size_t *budget)
{
    if (!text->size || !*budget)
        return false;
    --*budget;
    *line = slice_take_line(text);
    return true;
}

/* Returns the head's text from the first line that passes the test, or an empty slice if no line does. */
static inline struct slice probe_find(const struct head *head, bool (*test)(struct slice line))
{
    for (struct slice text = head->text; text.size;) {
        struct slice line = slice_take_line(&text);
        if (line.size && test(line))
            return slice_between(line.data, slice_end(head->text));
    }
    return SLICE("");
}

/* A probe for formats that one line gives away. */
static inline enum match probe_for_line(const struct head *head, bool (*test)(struct slice line))
{
    return probe_find(head, test).size ? MATCH_CERTAIN : MATCH_NO;
}

/* How many lines of data a probe should look at. This is enough to judge by, and keeps detection fast. */
enum { PROBE_LINES = 200 };
