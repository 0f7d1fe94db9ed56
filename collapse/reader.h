/* What a format provides. This is the one header that a format's reader needs. */
#pragma once

#include "collapse/sink.h"

enum match { MATCH_NO, MATCH_MORE, MATCH_PLAUSIBLE, MATCH_CERTAIN };

/* Any log may hold stack dumps and exceptions, so those formats give way to the ones listed before them. */
enum standing { STANDING_PROFILE, STANDING_DUMP, STANDING_EXCEPTIONS };

/* The start of an input. */
struct head {
    struct slice bytes;
    struct slice text; /* the same, without a last line that is cut off */
    bool is_whole;
};

struct format {
    const char *name;
    const char *summary;
    const char *aliases; /* other names, separated by spaces, such as those of other tools' collapsers */

    enum standing standing;
    const struct family *family; /* optional */
    const char *cure_for_loss;   /* optional: another way to lose fewer samples than a lower rate */

    /* Whether a line is one that this format writes, and that no other format and no ordinary log does. Such a line
     * gives the format away in a head, and shows where it begins within an input of another format. */
    bool (*is_telling)(struct slice line);

    /* Optional. Judges the head, where a telling line is not enough. MATCH_MORE asks for a longer head. */
    enum match (*probe)(const struct head *head);

    bool is_folded; /* or a dialect of it: with no metric, so that many such inputs can be read in any order */

    /* If set, the input is recognised only to be refused, with this message. */
    const char *refusal;

    /* Optional. May put another source, and its format, in the place of these. The caller frees the one that is left.
     */
    bool (*convert)(struct source **source, const struct format **format, const struct read_options *options,
                    struct diag *diag);

    /* Optional. Settles what all threads must agree on. To `parse` the result is read-only. It is released by
     * `close`, or else by free(). The sink has no lines yet. */
    void *(*open)(const struct head *head, struct sink *sink);
    void (*close)(void *plan);

    /* Optional. Whether a record starts at `line`, so that input cut there reads the same as when whole. With this,
     * `parse` gets blocks of whole records on any thread. Without, it gets the whole source. */
    bool (*starts_record)(const void *plan, struct slice previous, struct slice line);

    void (*parse)(const void *plan, struct sink *sink);

    /* Optional. Sees all stacks in the order of the input, one run after another, and may change their metrics. */
    void (*review)(void *plan, struct sink *sink, struct emitted *stacks, size_t count);

    /* Optional. Runs once all is reviewed. */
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

/* The first of the head's lines that passes the test, with all the text after it; or nothing. */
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

/* Lines of data that are enough to judge by, while a small input still starts fast. */
enum { PROBE_LINES = 200 };
