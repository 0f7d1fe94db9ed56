/* Where a format's reader puts what it finds: it builds a stack, root first, and emits it with a weight.
 * Each thread has its own. After a failure the sink takes nothing more and its lines end, so readers need few checks.
 */
#pragma once

#include "collapse/io/lines.h"
#include "collapse/pipeline/collector.h"
#include "collapse/pipeline/frame_cache.h"

struct sink {
    const struct read_options *options;
    struct input *input;
    struct lines lines;
    struct source *source; /* NULL while reading a block: the driver then commits the batch */
    struct batch *batch;
    bool failed;
    bool in_traceback; /* the last stray lines were Python's or a debugger's frames, with source lines between */

    VEC(name_id) stack;
    size_t unchanged;        /* frames of the stack that are as they were when it was last emitted */
    struct metric_id metric; /* of the stacks to come */
    uint64_t tag;            /* these likewise; see struct record */
    uint64_t time_ns;
    uint32_t thread;
    bool only_if_asked;
    unsigned traits; /* a line_reader's to set, to be remembered with its line */
    uint64_t committed_lines;

    struct frame_cache line_cache, name_cache;
    uint64_t seed;
    struct buffer text;    /* the reader's to use */
    struct buffer tidied;  /* tidy.c's */
    struct buffer cleaned; /* the sink's */
};

/* Variants in the name cache. */
enum { NAME_AS_IS, NAME_TIDIED, NAME_IN_MODULE, NAME_VARIANT_FREE };

struct sink *sink_new(const struct read_options *options);
void sink_free(struct sink *sink);

/* Readies the sink for an input. */
void sink_begin_input(struct sink *sink, struct input *input);

/* Readies it for a block of whole records, or for the whole source. */
void sink_begin_block(struct sink *sink, struct slice text, struct batch *batch);
void sink_begin_source(struct sink *sink, struct source *source, struct batch *batch);

/* Completes the batch, and if it is of a source, commits it. */
bool sink_end(struct sink *sink);

static inline bool sink_line(struct sink *sink, struct slice *line)
{
    return lines_next(&sink->lines, line);
}

/* Interns a name as it is, but for what folded text cannot hold: `;` becomes `:` and a newline a space. */
name_id sink_name(struct sink *sink, struct slice text);
/* The same without the cache, for a caller that remembers the result itself. */
name_id sink_intern(struct sink *sink, struct slice text);

PRINTF_LIKE(2) name_id sink_name_printf(struct sink *sink, const char *format, ...);

static inline struct slice sink_text(struct sink *sink, name_id name)
{
    return collector_text(sink->input->collector, name);
}

void sink_fail_too_deep(struct sink *sink);

static inline void sink_push(struct sink *sink, name_id name)
{
    VEC_NEXT(sink->stack) = name;
}

static inline void sink_push_text(struct sink *sink, struct slice text)
{
    sink_push(sink, sink_name(sink, text));
}

/* Pushes a root frame that names a process or thread, unless --no-comm leaves those out. */
static inline void sink_push_process(struct sink *sink, name_id name)
{
    if (!sink->options->no_comm)
        sink_push(sink, name);
}

static inline void sink_push_frames(struct sink *sink, const struct frames *frames)
{
    for (size_t i = 0; i < frames->count; i++)
        sink_push(sink, frames->names[i]);
}

/* Pushes the frames that a line stands for. `variant` is the reader's own. */
typedef void line_reader(struct sink *sink, struct slice line, unsigned variant);

/* Calls `read` only for a line that the cache does not hold. `hash` is frame_cache_hash_ends()'s. Gives the traits. */
static inline unsigned sink_push_hashed(struct sink *sink, struct slice line, uint64_t hash, unsigned variant,
                                        line_reader *read)
{
    const struct frames *known = frame_cache_find(&sink->line_cache, hash, line, variant);
    if (known) {
        sink_push_frames(sink, known);
        return known->traits;
    }
    size_t depth = sink->stack.count;
    read(sink, line, variant);
    frame_cache_add(&sink->line_cache, hash, line, variant, sink->stack.items + depth, sink->stack.count - depth,
                    sink->traits);
    return sink->traits;
}

static inline void sink_push_line(struct sink *sink, struct slice line, line_reader *read)
{
    sink_push_hashed(sink, line, frame_cache_hash_ends(line), 0, read);
    /* Here and not only when emitted, so that an endless stack is refused early. */
    if (sink->stack.count > MAX_DEPTH)
        sink_fail_too_deep(sink);
}

/* Keeps at most `depth` frames. */
static inline void sink_truncate(struct sink *sink, size_t depth)
{
    sink->stack.count = MIN(sink->stack.count, depth);
    sink->unchanged = MIN(sink->unchanged, depth);
}

/* Turns over the frames from `depth` on, for input that lists the leaf first. */
void sink_reverse(struct sink *sink, size_t depth);

/* The stack stays, to be changed and emitted again. An empty one counts as `[no stack]`. */
void sink_emit_to(struct sink *sink, enum column column, struct decimal weight);

static inline void sink_emit(struct sink *sink, weight_t weight)
{
    sink_emit_to(sink, AFTER, decimal_whole(weight));
}

/* A negative weight makes the input a differential, and goes to its "before" column. */
static inline void sink_emit_signed(struct sink *sink, weight_t size, bool is_negative)
{
    sink_emit_to(sink, is_negative && size ? BEFORE : AFTER, decimal_whole(size));
}

/* Emits a stack that was pushed leaf first, and empties it. */
void sink_emit_reversed(struct sink *sink, weight_t weight);

/* `unit` may be empty. */
struct metric_id sink_metric(struct sink *sink, struct slice name, struct slice unit);

/* For input with a column for each metric: sets the sink's metric and gives its index, or `count` if none is wanted. */
size_t sink_choose_metric(struct sink *sink, const struct metric_id *metrics, size_t count, size_t usual);

/* A reader passes each line that is neither data nor its format's own furniture to one of these four. They speak of
 * the line last read. The first two fail the sink if the line shows that another format has begun. */
void sink_unreadable(struct sink *sink); /* a stray line, such as a program's output */
void sink_pass_over(struct sink *sink);  /* the same, where the format allows any text: it is not counted */
void sink_damaged(struct sink *sink);    /* it looks like data but cannot be used; much of that is an error */
void sink_cut_off(struct sink *sink);    /* the input ends within a record */

/* Whether an indented line belongs to an exception's trace, and so is no frame of the profile. */
bool sink_is_in_trace(const struct sink *sink, struct slice line);

/* Speaks of the line last read, and returns false. */
PRINTF_LIKE(2) bool sink_fail(struct sink *sink, const char *format, ...);

PRINTF_LIKE(2) void sink_note(struct sink *sink, const char *format, ...);

/* A note that the graph shows too. Only while reading a whole source. */
void sink_caveat(struct sink *sink, const char *sentence);

/* Passes over this many bytes of whole lines before a JSON or XML document. They count as unreadable. */
void sink_skip_banner(struct sink *sink, size_t size);

/* All of the source, for formats that refer back and forth. It fails past a limit. */
enum { MAX_HELD_SIZE = 1 << 30 };
struct slice sink_whole_source(struct sink *sink);
