/* What a format provides, and the one table of formats. */
#pragma once

#include "collapse/sink.h"

enum match { MATCH_NO, MATCH_MORE, MATCH_PLAUSIBLE, MATCH_CERTAIN };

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

    /* Judges the head. The strongest match wins, and the table's order breaks ties. MATCH_MORE asks for a longer head.
     */
    enum match (*probe)(const struct head *head);

    /* Whether a line is one that this format writes, and that no other format and no ordinary log does. */
    bool (*is_telling)(struct slice line);

    bool is_folded; /* or a dialect of it: with no metric, so that many such inputs can be read in any order */

    /* If set, the input is recognised only to be refused, with this message. */
    const char *refusal;

    /* Optional. May put another source, and its format, in the place of these. The caller frees the one that is left.
     */
    bool (*convert)(struct source **source, const struct format **format, const struct read_options *options,
                    struct diag *diag);

    /* Optional. Settles what all threads must agree on. The result is read-only, and released by `close`, or else by
     * free(). */
    void *(*open)(const struct head *head, struct input *input);
    void (*close)(void *layout);

    /* Optional. Whether a record starts at `line`, so that input cut there reads the same as when whole. With this,
     * `parse` gets blocks of whole records on any thread. Without, it gets the whole source. */
    bool (*starts_record)(const void *layout, struct slice previous, struct slice line);

    void (*parse)(const void *layout, struct sink *sink);

    /* Optional. Runs once all is committed. */
    bool (*finish)(const void *layout, struct input *input);
};

/* Ends with NULL. */
extern const struct format *const formats[];

const struct format *format_named(struct slice name);
void format_list_names(struct buffer *out);

/* NULL if none fits. Sets `wants_more` if a longer head could change the answer. */
const struct format *format_detect(const struct head *head, bool *wants_more);

/* The format that the user named, or another of its family if the head is plainly that: `perf` covers `perf-data`. */
const struct format *format_confirm(const struct format *named, const struct head *head, bool *wants_more);

/* For probes: takes the next line of the head, and gives up after `*budget` lines. */
static inline bool probe_line(struct slice *text, struct slice *line, size_t *budget)
{
    if (!text->size || !*budget)
        return false;
    --*budget;
    *line = slice_take_line(text);
    return true;
}

/* The first of the head's early lines that passes the test, with all the text after it; or nothing. */
struct slice probe_find(const struct head *head, bool (*test)(struct slice line));

/* A probe for formats that one line gives away. */
static inline enum match probe_for_line(const struct head *head, bool (*test)(struct slice line))
{
    return probe_find(head, test).size ? MATCH_CERTAIN : MATCH_NO;
}

/* Lines that a probe looks at: room for a banner, while a small input still starts fast. */
enum { PROBE_LINES = 200 };
