/* Where a format's reader gets its lines and puts what it finds. It builds a stack, root first, and emits it with a
 * weight. Each thread has its own sink. After a failure the sink takes nothing more and its lines end, so readers need
 * few checks. */
#pragma once

#include "collapse/family.h"
#include "collapse/io/lines.h"
#include "collapse/io/source.h"
#include "collapse/pipeline/frame_cache.h"
#include "core/map.h"

struct metric_id {
    name_id name, unit; /* NO_NAME if the input does not say */
};

struct sink {
    const struct read_options *options;
    const void *plan; /* what the format's `open` gave */
    bool failed;
    VEC(frame_id) stack;
    struct buffer text; /* for the reader to build names in */

    /* Copied into each stack that is emitted. A reader sets those that its format has. */
    struct metric_id metric;
    bool only_if_asked; /* the metric is never the default */
    uint64_t time_ns;   /* on any clock; NO_TIME to start with */
    bool is_span;       /* the stack lasts from that time for its weight, which is a time too */
    thread_id thread;   /* from sink_thread() */
    uint32_t samples;   /* how many of the profiler's samples it is, if that is known and is not its weight */
    uint64_t tag;       /* for the format's `review` */

    /* The rest is the pipeline's own. */
    struct lines lines;
    size_t unchanged; /* frames of the stack that are as they were when it was last emitted */
    struct frame_cache line_cache, name_cache;
    uint64_t seed;
    struct buffer tidied;
    struct sink_route *route;
};

/* Reading lines, or else bytes. */

static inline bool sink_line(struct sink *sink, struct slice *line)
{
    return lines_next(&sink->lines, line);
}

/* The line last read, with its trailing blanks. */
static inline struct slice sink_raw_line(const struct sink *sink)
{
    return lines_last(&sink->lines);
}

/* The text after that line, up to the end of the block. Only a format with `starts_record` may ask. */
static inline struct slice sink_rest_of_block(const struct sink *sink)
{
    return slice_between(sink->lines.next, sink->lines.end);
}

/* Whether the line last read is the last of all and has no newline, so that it may have been cut off. */
static inline bool sink_line_is_cut(const struct sink *sink)
{
    return lines_ended_abruptly(&sink->lines);
}

/* For a format that is read as one stream of bytes: the source. Only a format with no `starts_record` may ask. */
struct source *sink_source(struct sink *sink);

/* A reader of bytes counts its own lines, so that messages can name the right one. This moves on by so many. */
static inline void sink_count_lines(struct sink *sink, uint64_t count)
{
    sink->lines.number += count;
}

/* Takes back the current line, if there is one, because the rest of it has yet to be read. */
static inline void sink_uncount_line(struct sink *sink)
{
    if (sink->lines.number)
        sink->lines.number--;
}

/* Passes over this many bytes of whole lines before a JSON or XML document. They count as unreadable. */
void sink_skip_banner(struct sink *sink, size_t size);

/* All of the source, for formats that refer back and forth. It fails past a limit. */
enum { MAX_HELD_SIZE = 1 << 30 };
struct slice sink_whole_source(struct sink *sink);

/* Names and frames. */

/* Interns a name as it is, but for what folded text cannot hold: `;` becomes `:` and a newline a space. */
name_id sink_name(struct sink *sink, struct slice text);

PRINTF_LIKE(2) name_id sink_name_printf(struct sink *sink, const char *format, ...);

/* Of a name, or of a frame. */
struct slice sink_text(struct sink *sink, name_id name);

/* What an input says about a frame besides its name. Leave out what it does not say. */
struct frame_details {
    struct slice function; /* only where the name holds more than the function, such as its module or file */
    struct slice module, file;
    uint32_t line;
    enum frame_kind kind;
};

static inline bool sink_wants_details(const struct sink *sink)
{
    return sink->options->needs.details;
}

/* The frame with these details added to any that it has. If the output needs none, it is the frame as it was. */
frame_id sink_describe(struct sink *sink, frame_id frame, const struct frame_details *details);

/* The same for the frame on top of the stack. */
void sink_describe_leaf(struct sink *sink, const struct frame_details *details);

/* Variants in the name cache. */
enum { NAME_DESCRIBED, NAME_OF_THREAD, NAME_TIDIED, NAME_IN_MODULE, NAME_VARIANT_FREE };

/* The stack. */

void sink_fail_too_deep(struct sink *sink);

static inline void sink_push(struct sink *sink, frame_id frame)
{
    VEC_NEXT(sink->stack) = frame;
}

static inline void sink_push_text(struct sink *sink, struct slice text)
{
    sink_push(sink, sink_name(sink, text));
}

/* The same for up to MOST_FOUND_TOGETHER texts, root first. It is faster when a profile has very many names. */
void sink_push_texts(struct sink *sink, const struct slice *texts, size_t count);

/* Pushes a root frame that names a process or thread, unless --no-comm leaves those out. */
static inline void sink_push_process(struct sink *sink, name_id name)
{
    if (!sink->options->no_comm)
        sink_push(sink, sink_wants_details(sink) ? sink_describe(sink, name, &(struct frame_details){.kind = KIND_TASK})
                                                 : name);
}

static inline void sink_push_frames(struct sink *sink, const struct cached_frames *frames)
{
    for (size_t i = 0; i < frames->count; i++)
        sink_push(sink, frames->frames[i]);
}

/* Pushes the frames that a line stands for. `variant` is the reader's own. */
typedef void line_reader(struct sink *sink, struct slice line, unsigned variant);

/* Calls `read` only for a line that the cache does not hold. `hash` is frame_cache_hash_ends()'s. */
static inline void sink_push_hashed(struct sink *sink, struct slice line, uint64_t hash, unsigned variant,
                                    line_reader *read)
{
    const struct cached_frames *known = frame_cache_find(&sink->line_cache, hash, line, variant);
    if (known) {
        sink_push_frames(sink, known);
        return;
    }
    size_t depth = sink->stack.count;
    read(sink, line, variant);
    frame_cache_add(&sink->line_cache, hash, line, variant, sink->stack.items + depth, sink->stack.count - depth, 0);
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
void sink_emit_to(struct sink *sink, enum side side, struct decimal weight);

static inline void sink_emit(struct sink *sink, weight_t weight)
{
    sink_emit_to(sink, AFTER, decimal_whole(weight));
}

/* A negative weight makes the input a differential, and goes to its "before" side. */
static inline void sink_emit_signed(struct sink *sink, weight_t size, bool is_negative)
{
    sink_emit_to(sink, is_negative && size ? BEFORE : AFTER, decimal_whole(size));
}

/* Emits a stack that was pushed leaf first, and empties it. */
void sink_emit_reversed(struct sink *sink, weight_t weight);

/* An emitted stack, as a format's `review` sees it. Its frames are the first `kept` of the stack before it, and then
 * `added` more. */
struct emitted {
    weight_t digits;
    uint64_t tag, time_ns;
    struct metric_id metric;
    thread_id thread;
    uint32_t samples, kept, added;
    uint32_t line; /* from the start of its batch */
    uint8_t decimals, side;
    bool only_if_asked, is_span;
};

/* In `review`: the frames that the stacks add, one stack's after another's. */
const frame_id *sink_reviewed_frames(const struct sink *sink);

/* In `review`, `finish` or the reading of a whole source: a sink for stacks that follow from others. They are not
 * reviewed. */
struct sink *sink_for_derived(struct sink *sink);

/* Metrics, times and threads. */

/* `unit` may be empty. */
struct metric_id sink_metric(struct sink *sink, struct slice name, struct slice unit);

/* For input that lists its metrics: `usual` is the one to show by default. Without this, that is the first emitted.
 * If `wanted` is not NULL, it says for each whether the output can use it, so that a reader may spare itself the rest.
 */
void sink_offer_metrics(struct sink *sink, const struct metric_id *metrics, size_t count, size_t usual, bool *wanted);

/* Whether times, and threads, will be used. A reader may give them anyway. */
static inline bool sink_wants_times(const struct sink *sink)
{
    return sink->options->needs.timeline || sink->options->time.is_set;
}

static inline bool sink_wants_threads(const struct sink *sink)
{
    return sink->options->needs.timeline || sink->options->thread_patterns.count || sink->options->flame_chart;
}

/* Any part may be empty. NO_THREAD if threads will not be used. */
thread_id sink_thread(struct sink *sink, struct slice name, struct slice id, struct slice process);

/* For a clock whose times may be negative: a `time_ns` that keeps their order and their distances. */
static inline uint64_t sink_signed_time(int64_t time_ns)
{
    return MIN((uint64_t)time_ns - (uint64_t)INT64_MIN, NO_TIME - 1);
}

/* Says that the recording covers at least these times. Call it first if stacks come far out of time order. */
void sink_cover_time(struct sink *sink, uint64_t start_ns, uint64_t end_ns);

/* Says that the stacks so far were a whole profile, and that another follows in this input. */
void sink_end_document(struct sink *sink);

/* For a reading that only the end of the input can settle. In `open`, the first has all stacks held apart. In
 * `finish`, the second adds them to the profile; `rename_leaf`, if given, changes the last frame of each. */
void sink_hold_stacks(struct sink *sink);
void sink_release_stacks(struct sink *sink, bool keep_before, name_id (*rename_leaf)(struct sink *, name_id));

/* For the only input of a run, once all is emitted: has `push` push the frames to put in the place of each frame. */
typedef void frame_replacer(struct sink *sink, frame_id frame, void *context);
void sink_replace_frames(struct sink *sink, frame_replacer *push, void *context);

/* Messages. */

/* A reader passes each line that is neither data nor its format's own furniture to one of these four. They speak of
 * the line last read. The first two fail the sink if the line shows that another format has begun. */
void sink_unreadable(struct sink *sink); /* a stray line, such as a program's output */
void sink_pass_over(struct sink *sink);  /* the same, where the format allows any text: it is not counted */
void sink_damaged(struct sink *sink);    /* it looks like data but cannot be used; much of that is an error */
void sink_cut_off(struct sink *sink);    /* the input ends within a record */

/* Whether an indented line belongs to an exception's trace, and so is no frame of the profile. */
bool sink_is_in_trace(const struct sink *sink, struct slice line);

/* Says that a blank line, or one of the format's own, has ended any such trace. */
void sink_end_trace(struct sink *sink);

/* Counts samples that the profiler says it lost. */
void sink_count_lost(struct sink *sink, uint64_t samples);

/* Speaks of the line last read, and returns false. */
PRINTF_LIKE(2) bool sink_fail(struct sink *sink, const char *format, ...);

PRINTF_LIKE(2) void sink_note(struct sink *sink, const char *format, ...);

/* A note that the graph shows too. Only while reading a whole source. */
void sink_caveat(struct sink *sink, const char *sentence);

/* The summary of the format's family, which all inputs and threads share. Call nothing else on the sink in between. */
void *sink_lock_summary(struct sink *sink);
void sink_unlock_summary(struct sink *sink);
