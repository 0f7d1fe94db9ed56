/* The output of `perf script`:
 *
 *     shop  4100 [001]  5120.001013:       1000 cpu-clock:
 *                1106e step+0xa (/opt/shop/bin/shop)
 *                110a5 main+0xd (/opt/shop/bin/shop)
 */
#include "collapse/formats/perf/inlined.h"
#include "collapse/formats/perf/script_marks.h"
#include "collapse/reader.h"
#include "collapse/tidy.h"

struct frame_line {
    struct slice text, source_line;
    uint64_t hash;
    frame_id frame; /* once pushed: the line's frame if it is a caller with exactly one, else NO_NAME */
    unsigned traits;
};

typedef VEC(struct frame_line) frame_lines; /* leaf first */

/* The frames near a sample's root are usually those of its thread's previous sample, so that sample is kept for
 * share_root(). There are this many slots, chosen by the thread's hash, so threads may share one. */
enum { RECENT_SAMPLES = 16 };
struct recent_sample {
    frame_lines lines;
    unsigned variant;
};

/* A frame's line, taken apart. */
struct split_line {
    const char *start;
    bool is_frame;
    struct perf_frame frame;
    uint64_t name_hash;
};

/* The lines of a sample that the line cache cannot answer are split ahead of their use, up to this many, so that their
 * lookups in the name cache wait for memory together. */
enum { MOST_SPLIT_AHEAD = 64 };

/* Variants in the line cache. It holds frame lines, and with THREAD, the part of a header that names the thread. */
enum { IN_JAVA = 1, ADDS_INLINED = 2, IS_CALLER = 4, THREAD = 8, IS_LEAF = 16 };

/* An extra frame_trait: the line has `(inlined)` in place of a module. It is set only if details are wanted. */
enum { LISTED_AS_INLINED = 1 << 15 };

struct reader {
    const struct script_plan *plan;
    struct sink *sink;
    bool in_sample;
    bool after_odd_header; /* a stray line that may have been the header of the frames to come */
    size_t blank_lines;    /* since the last line of data */
    struct perf_header header;
    frame_lines frames;
    bool has_header_frame; /* the first of `frames` is from the header's own line */
    struct slice event;    /* the event that the sink's current metric was made from */
    bool event_has_period;
    enum activity activity;                    /* of that event */
    struct slice holder_module;                /* of the inlined frame last pushed */
    struct split_line ahead[MOST_SPLIT_AHEAD]; /* leaf first */
    size_t ahead_count;
    struct recent_sample recent[RECENT_SAMPLES];
    uint64_t thread_hash; /* of the thread last pushed */
};

static bool starts_record(const void *opaque, struct slice previous, struct slice line)
{
    const struct script_plan *plan = opaque;
    struct perf_header header;
    if (plan->anchor == ANCHOR_NONE && plan->has_chains)
        return !previous.size && line.size;
    return perf_read_sure_header(plan, line, &header);
}

/* Pushes the thread's root frame and sets the sink's thread. Returns true for a Java thread. The cache's entry holds
 * the thread's number, followed by its root frame if it has one. */
static bool push_thread(struct reader *reader)
{
    struct sink *sink = reader->sink;
    struct slice text = reader->header.thread;
    uint64_t hash = reader->thread_hash = hash_bytes(text, sink->seed);
    const struct cached_frames *known = frame_cache_find(&sink->line_cache, hash, text, THREAD);
    if (known) {
        sink->thread = known->frames[0];
        if (known->count > 1)
            sink_push(sink, known->frames[1]);
        return known->traits;
    }
    struct perf_thread thread = perf_read_thread(text, reader->plan->has_ids);
    if (thread.comm.size || reader->plan->has_comm || sink->options->pid || sink->options->tid)
        sink_push_process(sink, perf_name_thread(sink, thread.comm, thread.pid, thread.tid));
    bool is_java = perf_is_java(thread.comm);
    sink->thread = sink_thread(sink, thread.comm, thread.tid, thread.pid);
    const name_id entry[] = {sink->thread, sink->stack.count ? sink->stack.items[0] : NO_NAME};
    frame_cache_add(&sink->line_cache, hash, text, THREAD, entry, 1 + sink->stack.count, is_java);
    return is_java;
}

static void split_line(const struct sink *sink, struct slice line, struct split_line *split)
{
    split->start = line.data;
    split->is_frame = perf_read_frame(line, &split->frame);
    split->name_hash = split->is_frame ? perf_hash_frame(sink, &split->frame) : 0;
    frame_cache_prefetch_slot(&sink->name_cache, split->name_hash);
}

static void split_ahead(struct reader *reader, struct slice line)
{
    if (reader->ahead_count < MOST_SPLIT_AHEAD)
        split_line(reader->sink, line, &reader->ahead[reader->ahead_count++]);
}

/* Prefetches the cache entries for the first `count` lines. add_frame() has already split the first one. */
static void prefetch_frames(struct reader *reader, size_t count)
{
    const struct sink *sink = reader->sink;
    for (size_t i = 1; i < count; i++)
        if (!frame_cache_prefetch_entry(&sink->line_cache, reader->frames.items[i].hash))
            split_ahead(reader, reader->frames.items[i].text);
    for (size_t i = 0; i < reader->ahead_count; i++)
        frame_cache_prefetch_entry(&sink->name_cache, reader->ahead[i].name_hash);
}

/* Pushes what a line stands for, and gives its traits. A sample's lines must come root first. */
static unsigned read_frame(struct reader *reader, struct slice line, unsigned variant)
{
    struct sink *sink = reader->sink;
    while (reader->ahead_count && reader->ahead[reader->ahead_count - 1].start > line.data)
        reader->ahead_count--;
    struct split_line late;
    const struct split_line *split = &late;
    if (reader->ahead_count && reader->ahead[reader->ahead_count - 1].start == line.data)
        split = &reader->ahead[reader->ahead_count - 1];
    else
        split_line(sink, line, &late);
    if (!split->is_frame)
        return 0;
    unsigned traits = perf_push_hashed_frame(sink, &split->frame, split->name_hash, variant & IN_JAVA);
    if (sink_wants_details(sink) && slice_is(split->frame.module, "inlined"))
        traits |= LISTED_AS_INLINED;
#ifdef HAVE_ELFUTILS
    if (variant & ADDS_INLINED)
        perf_push_inlined_text(sink, reader->plan->binaries, &split->frame, variant & IS_CALLER,
                               variant & IS_LEAF && sink_wants_details(sink));
#endif
    return traits;
}

static unsigned push_caller(struct reader *reader, const struct frame_line *line, unsigned variant)
{
    struct sink *sink = reader->sink;
    const struct cached_frames *known = frame_cache_find(&sink->line_cache, line->hash, line->text, variant);
    if (known) {
        sink_push_frames(sink, known);
        return known->traits;
    }
    size_t depth = sink->stack.count;
    unsigned traits = read_frame(reader, line->text, variant);
    if (variant & ADDS_INLINED || frame_cache_admits(&sink->line_cache))
        frame_cache_add(&sink->line_cache, line->hash, line->text, variant, sink->stack.items + depth,
                        sink->stack.count - depth, traits);
    return traits;
}

/* Returns the flags that make read_frame() add a line's inlined functions, or 0 if perf has done that already. For a
 * DWARF recording, perf lists inlined functions on lines of their own, with the address of the function that holds
 * them. */
static unsigned inlining_variant(const struct sink *sink, const struct frame_line *line,
                                 const struct frame_line *callee)
{
    bool has_own_line = line->source_line.size && perf_wants_lines(sink->options);
    struct perf_frame own, inner;
    if (!callee || !perf_read_frame(callee->text, &inner) || !perf_read_frame(line->text, &own))
        return has_own_line ? 0 : ADDS_INLINED;
    if (has_own_line || (slice_equal(own.address, inner.address) && !slice_equal(own.module, inner.module)))
        return 0;
    /* The first frame outside the kernel holds the address at which the program stopped, and not a return address. */
    bool callee_is_in_kernel = inner.address.size == 16;
    return ADDS_INLINED | (callee_is_in_kernel ? 0 : IS_CALLER);
}

/* Whether a line is a function that was inlined into the next line's. `(inlined)` alone is no proof, since perf also
 * prints it for a real function whose symbol has another name. But then the next line has a different address. */
static bool is_inlined_into(const struct frame_line *line, const struct frame_line *caller)
{
    struct perf_frame own, outer;
    return slice_ends(line->text, " (inlined)") && perf_read_frame(line->text, &own) &&
           perf_read_frame(caller->text, &outer) && slice_equal(own.address, outer.address);
}

static void drop_inlined_frames(struct reader *reader)
{
    size_t kept = 0;
    VEC_EACH(line, reader->frames)
        if (line == &VEC_LAST(reader->frames) || !is_inlined_into(line, line + 1))
            reader->frames.items[kept++] = *line;
    reader->frames.count = kept;
}

/* Marks the top frame as inlined, and gives it the module of the function that holds it. That is the nearest caller
 * whose line names a module. */
static void describe_inlined(struct reader *reader, const struct frame_line *line)
{
    if (line == &VEC_LAST(reader->frames) || !is_inlined_into(line, line + 1)) {
        reader->holder_module = SLICE("");
        return;
    }
    struct perf_frame holder;
    if (perf_read_frame(line[1].text, &holder) && !slice_is(holder.module, "inlined"))
        reader->holder_module = tidy_module(holder.module);
    sink_describe_leaf(reader->sink, &(struct frame_details){.module = reader->holder_module, .kind = KIND_INLINED});
}

static void push_frame(struct reader *reader, struct sink *sink, struct frame_line *line, unsigned variant,
                       bool is_leaf, struct chain_check *check)
{
    size_t depth = sink->stack.count;
    /* Only callers' lines are cached. They come from a limited number of call sites, whereas a leaf's address can be
     * anywhere, so leaves would crowd them out of the cache. */
    unsigned traits = is_leaf ? read_frame(reader, line->text, variant | IS_LEAF) : push_caller(reader, line, variant);
    if (sink->stack.count == depth)
        return;
    line->frame = !is_leaf && sink->stack.count == depth + 1 ? VEC_LAST(sink->stack) : NO_NAME;
    line->traits = traits;
    chain_check_frame(check, traits, VEC_LAST(sink->stack));
    if (traits & LISTED_AS_INLINED)
        describe_inlined(reader, line);
    if (line->source_line.size)
        perf_add_source_line(sink, line->source_line);
}

/* Returns how many lines at the root end are the same text as in an earlier sample, up to `most`, and copies the
 * earlier frames to them. Hashes find the candidates, and one memcmp over all of them confirms the match. */
static size_t share_root(frame_lines *lines, const frame_lines *earlier, size_t most)
{
    most = MIN(most, earlier->count);
    if (!most)
        return 0;
    struct frame_line *root = &VEC_LAST(*lines);
    const struct frame_line *earlier_root = &VEC_LAST(*earlier);
    ptrdiff_t distance = root->text.data - earlier_root->text.data;
    size_t count = 0;
    for (; count < most; count++) {
        struct frame_line *line = root - count;
        const struct frame_line *twin = earlier_root - count;
        if (line->hash != twin->hash || !twin->frame || line->text.size != twin->text.size ||
            line->text.data - twin->text.data != distance)
            break;
        line->frame = twin->frame;
        line->traits = twin->traits;
    }
    if (!count)
        return 0;
    struct slice text = slice_between((root - (count - 1))->text.data, slice_end(root->text));
    return memcmp(text.data, text.data - distance, text.size) == 0 ? count : 0;
}

/* Pushes the sample's lines from the root down to the one at `leaf`. */
static void push_frames(struct reader *reader, size_t leaf, unsigned variant, struct chain_check *check)
{
    struct sink *sink = reader->sink;
    frame_lines *lines = &reader->frames;
    const struct recent_sample *recent = &reader->recent[reader->thread_hash % RECENT_SAMPLES];
    /* With details or inlined functions, a line's frames depend on the lines around it. */
    bool may_share = lines->count && recent->variant == variant && !reader->plan->binaries && !sink_wants_details(sink);
    size_t own = lines->count - (may_share ? share_root(lines, &recent->lines, lines->count - leaf - 1) : 0);
    prefetch_frames(reader, own);
    for (size_t i = lines->count; i-- > own;) {
        const struct frame_line *line = &lines->items[i];
        sink_push(sink, line->frame);
        chain_check_frame(check, line->traits, line->frame);
    }
    for (size_t i = own; i-- > leaf;) {
        struct frame_line *line = &lines->items[i];
        unsigned inlining = reader->plan->binaries ? inlining_variant(sink, line, i > leaf ? line - 1 : NULL) : 0;
        push_frame(reader, sink, line, variant | inlining, i == leaf, check);
    }
}

/* Keeps this sample as its thread's recent one. The array of the sample that it replaces is reused for the next. */
static void keep_sample(struct reader *reader, unsigned variant)
{
    struct recent_sample *recent = &reader->recent[reader->thread_hash % RECENT_SAMPLES];
    frame_lines spare = recent->lines;
    *recent = (struct recent_sample){reader->frames, variant};
    reader->frames = spare;
    reader->frames.count = 0;
}

static void end_sample(struct reader *reader)
{
    if (!reader->in_sample)
        return;
    struct sink *sink = reader->sink;
    const struct perf_header *header = &reader->header;
    reader->in_sample = false;
    if (perf_options(sink->options)->no_inlines)
        drop_inlined_frames(reader);

    if (!slice_equal(header->event, reader->event) || (header->period.size > 0) != reader->event_has_period) {
        reader->event = header->event;
        reader->activity = scheduler_activity_of(header->event, sink->options);
        reader->event_has_period = header->period.size;
        sink->metric = perf_metric(sink, header->event, header->period.size);
    }
    sink_truncate(sink, 0);
    unsigned variant = push_thread(reader) ? IN_JAVA : 0;
    bool has_root = sink->stack.count;
    /* With -F +addr, the header ends in a data address that looks like a frame. If a call chain follows, that is what
     * it must be, so it is skipped. */
    size_t leaf = reader->has_header_frame && reader->frames.count > 1;
    struct chain_check check = {0};
    push_frames(reader, leaf, variant, &check);
    sink->tag =
        chain_check_tag(&check, reader->frames.count ? !reader->has_header_frame || leaf : reader->plan->has_chains,
                        header->period.size);
    keep_sample(reader, variant);
    if (sink_wants_times(sink) || reader->plan->needs_marks)
        sink->time_ns = perf_real_time(perf_read_time(header->time));
    struct decimal period = decimal_whole(1);
    if (!sink->options->samples)
        decimal_parse(header->period, &period);
    sink->samples = 1;
    waits_emit_sample(reader->plan->waits, sink, reader->activity, period);
    if (reader->plan->needs_marks)
        script_mark_sample(reader->plan, sink, header, reader->activity, has_root);
}

static inline void add_frame(struct reader *reader, struct slice line)
{
    uint64_t hash = frame_cache_hash_ends(line);
    frame_cache_prefetch_slot(&reader->sink->line_cache, hash);
    if (!reader->frames.count)
        split_ahead(reader, line);
    VEC_NEXT(reader->frames) = (struct frame_line){.text = line, .hash = hash};
}

static void count_lost(struct sink *sink, struct slice record)
{
    uint64_t lost;
    if (slice_holds(record, "PERF_RECORD_LOST") && slice_to_u64(slice_drop_word(&record), &lost))
        sink_count_lost(sink, lost);
}

static void read_bookkeeping(struct reader *reader, const struct perf_header *header)
{
    struct sink *sink = reader->sink;
    count_lost(sink, header->rest);
    if (!reader->plan->needs_marks) {
        if (slice_holds(header->rest, "PERF_RECORD_SWITCH") && !sink->options->metric)
            sink_note(sink, "its switch records start late; --metric wall or --metric off-cpu reads them");
        return;
    }
    reader->header = *header;
    sink_truncate(sink, 0);
    push_thread(reader);
    sink->time_ns = perf_read_time(header->time);
    script_mark_record(reader->plan, sink, header);
}

static void begin_sample(struct reader *reader, const struct perf_header *header)
{
    end_sample(reader);
    reader->frames.count = reader->ahead_count = 0;
    if (header->rest.size && perf_is_bookkeeping(header->rest)) {
        read_bookkeeping(reader, header);
        return;
    }
    /* A header that was cut off is dropped. It might have lost its event, and so go to the wrong metric, or the start
     * of an address might be mistaken for its period. */
    if (sink_line_is_cut(reader->sink) && !header->event.size && !header->rest.size) {
        sink_cut_off(reader->sink);
        return;
    }
    reader->header = *header;
    reader->in_sample = true;
    reader->after_odd_header = false;
    struct slice frame = header->rest.size ? perf_find_frame(header->rest) : header->rest;
    reader->has_header_frame = frame.size;
    if (frame.size)
        add_frame(reader, frame);
}

static void read_stray(struct reader *reader, struct slice line)
{
    struct perf_header header;
    bool may_be_header = perf_read_header(line, ANCHOR_TIME, &header) || perf_read_header(line, ANCHOR_EVENT, &header);
    reader->after_odd_header |= may_be_header;
    bool has_frame = perf_is_frame_line(line) || (perf_read_header(line, ANCHOR_NONE, &header) && header.rest.size);
    /* If this was a header, its frames must not go to the sample before. */
    if (reader->blank_lines && (reader->frames.count || may_be_header))
        end_sample(reader);
    if (perf_read_evident_header(line, &header) && !sink_line_is_cut(reader->sink)) {
        sink_fail(reader->sink, "this sample has other columns than the rest; pass joined files as separate inputs");
    } else if (has_frame) {
        sink_pass_over(reader->sink);
        sink_damaged(reader->sink);
    } else {
        sink_unreadable(reader->sink);
    }
}

/* Handles any line but a blank one or an ordinary frame. Returns false if the line is not data. */
static bool read_other_line(struct reader *reader, struct slice line)
{
    const struct script_plan *plan = reader->plan;
    struct perf_header header;
    if (perf_read_sure_header(plan, line, &header)) {
        begin_sample(reader, &header);
        return true;
    }
    bool at_start = reader->blank_lines || !reader->in_sample;
    bool is_bare = plan->anchor == ANCHOR_NONE && plan->has_chains;
    bool is_padded = !plan->pads_headers || slice_at(sink_raw_line(reader->sink), line.size) == ' ';
    bool is_frame = is_bare && at_start ? perf_is_indented_frame(line) : perf_is_frame_line(line);
    if (perf_is_comment(line) || (line.data[0] == '|' && is_digit(slice_at(line, 1))))
        return false;
    if (perf_is_bookkeeping(line)) {
        count_lost(reader->sink, line);
    } else if (reader->in_sample && reader->frames.count && perf_is_source_line(line)) {
        slice_drop_suffix(&line, " (inlined)");
        if (sink_wants_details(reader->sink))
            VEC_LAST(reader->frames).source_line = slice_trim_left(line);
    } else if (is_bare && at_start && (is_frame ? !reader->after_odd_header : is_padded) &&
               perf_read_bare_header(plan, is_frame ? SLICE("") : line, &header)) {
        begin_sample(reader, &header);
        if (is_frame)
            add_frame(reader, line);
    } else if (is_frame && reader->in_sample && reader->blank_lines < 2 && (plan->has_chains || !at_start) &&
               (!reader->has_header_frame || line.data[0] == '\t' || plan->has_chains)) {
        add_frame(reader, line);
    } else if (is_bare && is_padded && reader->in_sample && (plan->has_ids || !reader->frames.count) &&
               perf_read_bare_header(plan, line, &header)) {
        sink_fail(reader->sink,
                  "this line could be a sample's header or the program's output; keep the time column (-F +time)");
    } else {
        read_stray(reader, line);
        return false;
    }
    return true;
}

static void parse(const void *plan, struct sink *sink)
{
    struct reader reader = {.plan = plan, .sink = sink, .event = SLICE(""), .activity = SAMPLED_OTHER};
    for (struct slice line; sink_line(sink, &line);) {
        bool is_usual_frame = line.size > FRAME_ADDRESS_END && line.data[0] == '\t' &&
                              line.data[FRAME_ADDRESS_END] == ' ' && is_hex(line.data[FRAME_ADDRESS_END - 1]);
        if (is_usual_frame && reader.in_sample && !reader.blank_lines)
            add_frame(&reader, line);
        else if (!line.size)
            reader.blank_lines++;
        else if (read_other_line(&reader, line))
            reader.blank_lines = 0;
    }
    end_sample(&reader);
    free(reader.frames.items);
    for (size_t i = 0; i < RECENT_SAMPLES; i++)
        free(reader.recent[i].lines.items);
}

static void *open_input(const struct head *head, struct sink *sink)
{
    struct script_plan *plan = NEW(struct script_plan);
    *plan = perf_find_plan(head);
    plan->waits = waits_new();
    plan->needs_marks = waits_begin(plan->waits, sink, script_shows_switches(head), script_shows_cpu_samples(head));
    const struct read_options *options = sink->options;
#ifdef HAVE_ELFUTILS
    plan->binaries = perf_wants_inlines(options, false) ? binaries_new(perf_options(options)->symfs) : NULL;
#else
    if (perf_wants_inlines(options, false))
        sink_note(sink, "this build has no elfutils, so only the inlined functions that perf script lists are shown");
#endif
    return plan;
}

static void review(void *opaque, struct sink *sink, struct emitted *stacks, size_t count)
{
    const struct script_plan *plan = opaque;
    health_review(sink, stacks, count);
    waits_review(plan->waits, sink, stacks, count);
}

static void finish(void *opaque, struct sink *sink)
{
    const struct script_plan *plan = opaque;
    waits_finish(plan->waits, sink);
}

static void close_input(void *opaque)
{
    struct script_plan *plan = opaque;
#ifdef HAVE_ELFUTILS
    binaries_free(plan->binaries);
#endif
    waits_free(plan->waits);
    free(plan);
}

const struct format format_perf_script = {
    .name = "perf",
    .summary = "perf script",
    .is_telling = perf_is_telling,
    .probe = perf_script_probe,
    .open = open_input,
    .close = close_input,
    .starts_record = starts_record,
    .parse = parse,
    .review = review,
    .finish = finish,
    .family = &perf_family,
    .cure_for_loss = PERF_CURE_FOR_LOSS,
};
