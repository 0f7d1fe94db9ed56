/* A format's reader gets its lines from a sink, and gives its results to it. The reader pushes frames onto the sink's
 * stack, root first, and then emits the stack with a weight. Each thread has its own sink.
 *
 * After a failure, the sink ignores further stacks and gives no more lines, so a reader seldom has to check for one. */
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
    uint32_t samples;   /* the number of samples in the stack, if known and not simply its weight */
    uint64_t tag;       /* for the format's `review` */

    /* The rest is the pipeline's own. */
    struct lines lines;
    size_t unchanged; /* how many frames at the root have not changed since the last emit */
    /* `line_cache` maps a line of input to its frames, and is emptied for each input. `name_cache` holds other results
     * that are costly to work out, such as tidied symbols and described frames. Plain names need no cache. */
    struct frame_cache line_cache, name_cache;
    uint64_t seed;        /* for the hashes of cache keys */
    struct buffer tidied; /* scratch space for tidy.c */
    struct sink_route *route;
};

/* Reading the input, by lines or as bytes. */

/* Gives the next line, without its ending and trailing blanks. Returns false at the end. With `starts_record`, a line
 * stays valid until `parse` returns; otherwise only until the next call. */
static inline bool sink_line(struct sink *sink, struct slice *line)
{
    return lines_next(&sink->lines, line);
}

/* The line last read, with its trailing blanks. */
static inline struct slice sink_raw_line(const struct sink *sink)
{
    return lines_last(&sink->lines);
}

/* Returns the unread text of the current block. Only a format with `starts_record` may call this. */
static inline struct slice sink_rest_of_block(const struct sink *sink)
{
    return slice_between(sink->lines.next, sink->lines.end);
}

/* Whether the line last read is the last of all and has no newline, so that it may have been cut off. */
static inline bool sink_line_is_cut(const struct sink *sink)
{
    return lines_ended_abruptly(&sink->lines);
}

/* Returns the source, for a reader that takes bytes instead of lines. Only a format without `starts_record` may call
 * this. */
struct source *sink_source(struct sink *sink);

/* Adds to the current line number. A reader of bytes calls this, so that messages can name the right line. */
static inline void sink_count_lines(struct sink *sink, uint64_t count)
{
    sink->lines.number += count;
}

/* Takes one off the line number. A reader of bytes calls this before it goes on with a line that it has already
 * counted. */
static inline void sink_uncount_line(struct sink *sink)
{
    if (sink->lines.number)
        sink->lines.number--;
}

/* Skips `size` bytes of whole lines that come before a JSON or XML document, and counts them as unreadable. */
void sink_skip_banner(struct sink *sink, size_t size);

/* sink_whole_source() reads the rest of the source into memory, for formats whose parts refer to each other by offset.
 * The source owns the bytes. If there are more than MAX_HELD_SIZE, it fails the sink and returns an empty slice. */
enum { MAX_HELD_SIZE = 1 << 30 };
struct slice sink_whole_source(struct sink *sink);

/* Names and frames. */

/* Interns a name. Folded text cannot hold `;` or a newline, so those become `:` and a space. Only a name that is new to
 * the profile takes a lock. */
name_id sink_name(struct sink *sink, struct slice text);

PRINTF_LIKE(2) name_id sink_name_printf(struct sink *sink, const char *format, ...);

/* Returns the text of a name or a frame. The profile owns the text. This takes a lock. */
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

/* Returns a frame that is `frame` with these details added. If the output needs no details, it returns `frame`
 * itself. */
frame_id sink_describe(struct sink *sink, frame_id frame, const struct frame_details *details);

/* The same for the frame on top of the stack. */
void sink_describe_leaf(struct sink *sink, const struct frame_details *details);

/* The kinds of entry in the name cache. A format may use the numbers from NAME_VARIANT_FREE up for its own. */
enum { NAME_DESCRIBED, NAME_OF_THREAD, NAME_TIDIED, NAME_IN_MODULE, NAME_VARIANT_FREE };

/* The stack. */

/* Fails the sink, saying that a stack has more than MAX_DEPTH frames. */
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

/* A reader's function that pushes the frames which a line stands for. If the reader can read one line in several ways,
 * `variant` says which, and each way is cached separately. */
typedef void line_reader(struct sink *sink, struct slice line, unsigned variant);

/* Pushes a line's frames from the line cache, or calls `read` and caches what it pushes. `hash` must come from
 * frame_cache_hash_ends(). */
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
    /* Emitting checks the depth too, but a stack that never ends would use up memory before it was emitted. */
    if (sink->stack.count > MAX_DEPTH)
        sink_fail_too_deep(sink);
}

/* Keeps at most `depth` frames. */
static inline void sink_truncate(struct sink *sink, size_t depth)
{
    sink->stack.count = MIN(sink->stack.count, depth);
    sink->unchanged = MIN(sink->unchanged, depth);
}

/* Reverses the order of the frames from `depth` on, for input that lists the leaf first. */
void sink_reverse(struct sink *sink, size_t depth);

/* Adds the current stack to the profile with this weight. The stack is left as it is, so the reader can change it and
 * emit it again. An empty stack is added as `[no stack]`. */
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

/* For use in `review`. Returns the `added` frames of all the stacks under review, one stack's after another's. */
const frame_id *sink_reviewed_frames(const struct sink *sink);

/* Returns a second sink, for stacks that a reader works out from others, such as the waits between perf's samples.
 * Those are not passed to `review`. Call it in `review`, in `finish`, or while reading a whole source. */
struct sink *sink_for_derived(struct sink *sink);

/* Metrics, times and threads. */

/* Interns a metric's name and unit. `unit` may be empty. */
struct metric_id sink_metric(struct sink *sink, struct slice name, struct slice unit);

/* Announces the metrics of an input that lists them in advance. `usual` is the index of the one to show by default;
 * without this call, the default is the first metric emitted. If `wanted` is not NULL, each `wanted[i]` is set to
 * whether the output can use that metric, so that the reader can skip the others. */
void sink_offer_metrics(struct sink *sink, const struct metric_id *metrics, size_t count, size_t usual, bool *wanted);

/* These two say whether the output uses times and threads. A reader may give them anyway. */
static inline bool sink_wants_times(const struct sink *sink)
{
    return sink->options->needs.timeline || sink->options->time.is_set;
}

static inline bool sink_wants_threads(const struct sink *sink)
{
    return sink->options->needs.timeline || sink->options->thread_patterns.count || sink->options->flame_chart;
}

/* Returns the number of a thread, for `sink->thread`, or NO_THREAD if the output uses no threads. Any part may be
 * empty. */
thread_id sink_thread(struct sink *sink, struct slice name, struct slice id, struct slice process);

/* Converts a time that may be negative to a `time_ns`. Times keep their order and the distances between them. */
static inline uint64_t sink_signed_time(int64_t time_ns)
{
    return MIN((uint64_t)time_ns - (uint64_t)INT64_MIN, NO_TIME - 1);
}

/* Says that the recording covers at least these times. Call it first if stacks come far out of time order. */
void sink_cover_time(struct sink *sink, uint64_t start_ns, uint64_t end_ns);

/* Says that the stacks so far were a whole profile, and that another follows in this input. */
void sink_end_document(struct sink *sink);

/* For input whose meaning is not known until its end, such as folded text that may be a differential. Call
 * sink_hold_stacks() in `open` to keep all stacks out of the profile, and sink_release_stacks() in `finish` to add
 * them. The "before" weights are dropped unless `keep_before`. `rename_leaf`, if not NULL, renames the last frame of
 * each stack. */
void sink_hold_stacks(struct sink *sink);
void sink_release_stacks(struct sink *sink, bool keep_before, name_id (*rename_leaf)(struct sink *, name_id));

/* sink_replace_frames() calls `push` for each frame in the profile, and replaces the frame with whatever that pushes.
 * It may be used only if the run has one input, and only after the last stack was emitted. */
typedef void frame_replacer(struct sink *sink, frame_id frame, void *context);
void sink_replace_frames(struct sink *sink, frame_replacer *push, void *context);

/* Messages. */

/* When the line last read is neither data nor a normal part of the format, such as a heading, the reader calls one of
 * these four. The first two fail the sink if the line shows that another format has begun. */
void sink_unreadable(struct sink *sink); /* a stray line, such as a program's output */
void sink_pass_over(struct sink *sink);  /* the same, where the format allows any text: it is not counted */
void sink_damaged(struct sink *sink);    /* it looks like data but is unusable; too many of these fail the input */
void sink_cut_off(struct sink *sink);    /* the input ends within a record */

/* Whether an indented line belongs to an exception's trace, and so is no frame of the profile. */
bool sink_is_in_trace(const struct sink *sink, struct slice line);

/* Says that a blank line, or one of the format's own, has ended any such trace. */
void sink_end_trace(struct sink *sink);

/* Counts samples that the profiler says it lost. */
void sink_count_lost(struct sink *sink, uint64_t samples);

/* Fails the input with a message, to which the number of the line last read is added. Returns false. */
PRINTF_LIKE(2) bool sink_fail(struct sink *sink, const char *format, ...);

/* Adds a note for the user about this input. */
PRINTF_LIKE(2) void sink_note(struct sink *sink, const char *format, ...);

/* Adds a note that is also shown in the graph. Only a format without `starts_record` may call this. */
void sink_caveat(struct sink *sink, const char *sentence);

/* Locks and returns the summary of the format's family, which all inputs and threads share. Call no other function of
 * the sink until you have unlocked it. */
void *sink_lock_summary(struct sink *sink);
void sink_unlock_summary(struct sink *sink);
