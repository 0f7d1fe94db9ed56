/* The output of `perf script`:
 *
 *     shop  4100 [001]  5120.001013:       1000 cpu-clock:
 *                1106e step+0xa (/opt/shop/bin/shop)
 *                110a5 main+0xd (/opt/shop/bin/shop)
 */
#include "collapse/format.h"
#include "collapse/formats/perf/inlined.h"
#include "collapse/formats/perf/script_line.h"
#include "collapse/noise.h"

/* A frame line is a tab and an address 16 wide; a frame on its header's line ends one blank and 16 from the last. */
enum { FRAME_ADDRESS_END = 17 };

/* The kernel's limit on a thread's name. */
enum { LONGEST_COMM = 15 };

struct layout {
    enum anchor anchor;
    bool has_comm, has_ids, has_periods, has_events, has_chains;
    bool pads_headers;         /* with a final blank, as perf does; an editor may have trimmed that */
    struct binaries *binaries; /* for --inline, or NULL */
};

struct frame_line {
    struct slice text, source_line;
    uint64_t hash;
};

/* The line cache holds threads and frames. */
enum { IN_JAVA = 1, ADDS_INLINED = 2, IS_CALLER = 4, THREAD = 8 };

struct reader {
    const struct layout *layout;
    struct sink *sink;
    bool in_sample;
    bool after_odd_header; /* a stray line that may have been the header of the frames to come */
    size_t blank_lines;    /* since the last line of data */
    struct perf_header header;
    VEC(struct frame_line) frames; /* leaf first */
    bool has_header_frame;         /* the first of them is from the header's line */
    struct slice event;            /* that the sink's metric was made from */
    bool event_has_period;
};

static bool is_bookkeeping(struct slice line)
{
    line = slice_trim_left(line);
    return slice_starts(line, "PERF_RECORD_") || slice_starts(line, "instruction trace error");
}

static bool is_comment(struct slice line)
{
    return slice_starts(line, "# ") || slice_is(line, "#");
}

/* With no anchor, headers and frames differ only in their indentation. */
static bool is_indented_frame(struct slice line)
{
    size_t end = perf_address_end(line);
    return end > FRAME_ADDRESS_END || (end && line.data[0] == '\t');
}

/* Old versions of perf do not indent frames, but always give the module. */
static bool is_frame_line(struct slice line)
{
    return is_indented_frame(line) ||
           (perf_address_end(line) && slice_last(line) == ')' &&
            (slice_holds(line, " (/") || slice_holds(line, " ([") || perf_address_end(slice_trim_left(line)) >= 6));
}

/* A header with columns enough to be one in any layout. */
static bool read_evident_header(struct slice line, struct perf_header *header)
{
    return line.data[0] != '\t' && perf_read_header(line, ANCHOR_TIME, header) && header->event.size &&
           perf_read_thread(header->thread, true).tid.size && !noise_prefix_size(line);
}

/* An address that fills its column, a blank and a symbol. A short decimal number could be from any table. */
static bool is_telling_frame(struct slice text)
{
    size_t end = perf_address_end(text);
    struct slice address = slice_trim_left(slice_first(text, end));
    bool is_aligned = end == FRAME_ADDRESS_END || end == FRAME_ADDRESS_END + 1 || end == FRAME_ADDRESS_END + 7;
    return is_aligned && text.size > end + 1 && !is_blank(text.data[end + 1]) &&
           (text.data[0] == '\t' || slice_last(text) == ')' || !slice_all(address, is_digit));
}

static bool is_telling(struct slice line)
{
    struct perf_header header;
    if (!line.size || is_telling_frame(line) || slice_starts(line, "# captured on"))
        return line.size;
    return read_evident_header(line, &header) ||
           (slice_holds(line, "  ") && perf_read_header(line, ANCHOR_NONE, &header) && is_telling_frame(header.rest));
}

/* A thread's name can end in a number, but hardly in one that is padded, or as long as an id. */
static bool has_evident_ids(struct slice text)
{
    struct perf_thread thread = perf_read_thread(text, true);
    return thread.comm.size && thread.tid.size &&
           (thread.tid.size >= 4 || slice_ends(slice_between(text.data, thread.tid.data), "  "));
}

/* A recording keeps its columns throughout. A line with others is a program's own, or from another recording. */
static bool has_same_columns(const struct layout *layout, const struct perf_header *header)
{
    struct slice thread = header->thread;
    if (header->rest.size && is_bookkeeping(header->rest))
        return true;
    /* Tracepoints have no period, but a line with little else must have that. */
    bool may_differ_in_period = layout->has_events && (layout->has_ids || header->time.size);
    if ((header->event.size > 0) != layout->has_events ||
        (!may_differ_in_period && (header->period.size > 0) != layout->has_periods))
        return false;
    if (layout->has_ids && layout->has_comm && is_digit(slice_last(thread)))
        return true; /* the usual case, which needs no more work */
    struct perf_thread parts = perf_read_thread(thread, layout->has_ids);
    return (layout->has_ids ? parts.tid.size : !has_evident_ids(thread)) && (layout->has_comm || !parts.comm.size);
}

/* Whether the line is a header, whatever lies around it. */
static bool read_sure_header(const struct layout *layout, struct slice line, struct perf_header *header)
{
    if (!line.size || line.data[0] == '\t' || is_comment(line))
        return false;
    if (layout->has_chains && perf_address_end(line) >= FRAME_ADDRESS_END && slice_last(line) == ')' &&
        !slice_holds(line, ":  "))
        return false;
    enum anchor anchor = ANCHOR_TIME;
    while (!perf_read_header(line, anchor, header))
        anchor--;
    if (anchor == ANCHOR_NONE && (layout->has_chains || !header->rest.size))
        return false;
    if (anchor == ANCHOR_EVENT && layout->has_chains && slice_last(line) == ')' && perf_address_end(line) &&
        !perf_find_frame(header->rest).size)
        return false;
    if (anchor == layout->anchor && has_same_columns(layout, header))
        return layout->has_events || !header->rest.size || is_bookkeeping(header->rest) ||
               perf_find_frame(header->rest).size;
    return layout->has_ids && layout->has_comm && read_evident_header(line, header);
}

/* Any text could pass for a header that has no anchor, but the kernel keeps thread names short. */
static bool read_bare_header(const struct layout *layout, struct slice line, struct perf_header *header)
{
    return !perf_read_header(line, ANCHOR_TIME, header) && perf_read_header(line, ANCHOR_NONE, header) &&
           !header->rest.size && has_same_columns(layout, header) && !noise_is_trace_frame(line) &&
           perf_read_thread(header->thread, layout->has_ids).comm.size <= LONGEST_COMM;
}

static bool starts_record(const void *opaque, struct slice previous, struct slice line)
{
    const struct layout *layout = opaque;
    struct perf_header header;
    if (layout->anchor == ANCHOR_NONE && layout->has_chains)
        return !previous.size && line.size;
    return read_sure_header(layout, line, &header);
}

/* Gives whether the thread is Java's. */
static bool push_thread(struct reader *reader)
{
    struct sink *sink = reader->sink;
    struct slice text = reader->header.thread;
    uint64_t hash = hash_bytes(text, sink->seed);
    const struct frames *known = frame_cache_find(&sink->line_cache, hash, text, THREAD);
    if (known) {
        sink_push_frames(sink, known);
        return known->traits;
    }
    struct perf_thread thread = perf_read_thread(text, reader->layout->has_ids);
    if (thread.comm.size || reader->layout->has_comm || sink->options->pid || sink->options->tid)
        sink_push_process(sink, perf_name_thread(sink, thread.comm, thread.pid, thread.tid));
    bool is_java = perf_is_java(thread.comm);
    frame_cache_add(&sink->line_cache, hash, text, THREAD, sink->stack.items, sink->stack.count, is_java);
    return is_java;
}

static void read_frame(struct sink *sink, struct slice line, unsigned variant)
{
    struct perf_frame frame;
    bool is_frame = perf_read_frame(line, &frame);
    sink->traits = is_frame ? perf_push_frame(sink, &frame, variant & IN_JAVA) : 0;
#ifdef HAVE_ELFUTILS
    const struct layout *layout = sink->input->layout;
    if (is_frame && variant & ADDS_INLINED)
        perf_push_inlined_text(sink, layout->binaries, &frame, variant & IS_CALLER);
#endif
}

/* perf itself lists the inlined functions of a DWARF recording, at the address of the function that holds them. */
static unsigned inlining_variant(const struct frame_line *line, const struct frame_line *callee)
{
    struct perf_frame own, inner;
    if (!callee || !perf_read_frame(callee->text, &inner) || !perf_read_frame(line->text, &own))
        return line->source_line.size ? 0 : ADDS_INLINED;
    if (line->source_line.size || (slice_equal(own.address, inner.address) && !slice_equal(own.module, inner.module)))
        return 0;
    return ADDS_INLINED | (inner.address.size == 16 ? 0 : IS_CALLER); /* below the kernel is where the code stopped */
}

static void push_frame(struct sink *sink, const struct frame_line *line, unsigned variant, bool is_leaf,
                       struct chain_check *check)
{
    size_t depth = sink->stack.count;
    /* A caller's address is one of a few call sites, but a leaf's can be anywhere, and would crowd them out. */
    if (is_leaf)
        read_frame(sink, line->text, variant);
    unsigned traits = is_leaf ? sink->traits : sink_push_hashed(sink, line->text, line->hash, variant, read_frame);
    if (sink->stack.count == depth)
        return;
    chain_check_frame(check, traits, VEC_LAST(sink->stack));
    if (line->source_line.size)
        perf_add_source_line(sink, line->source_line);
}

static void set_time_and_thread(struct reader *reader)
{
    struct sink *sink = reader->sink;
    struct decimal seconds;
    if (sink->options->time.is_set)
        sink->time_ns =
            decimal_parse(reader->header.time, &seconds) ? (uint64_t)decimal_times(seconds, 1000000000) : NO_TIME;
    if (sink->options->flame_chart) {
        struct perf_thread thread = perf_read_thread(reader->header.thread, reader->layout->has_ids);
        sink->thread = sink_name(sink, thread.tid.size ? thread.tid : thread.comm);
    }
}

static void end_sample(struct reader *reader)
{
    if (!reader->in_sample)
        return;
    struct sink *sink = reader->sink;
    const struct perf_header *header = &reader->header;
    reader->in_sample = false;
    VEC_EACH(line, reader->frames)
        frame_cache_prefetch_entry(&sink->line_cache, line->hash);

    if (!slice_equal(header->event, reader->event) || (header->period.size > 0) != reader->event_has_period) {
        reader->event = header->event;
        reader->event_has_period = header->period.size;
        sink->metric = perf_metric(sink, header->event, header->period.size);
    }
    sink_truncate(sink, 0);
    unsigned variant = push_thread(reader) ? IN_JAVA : 0;
    /* With a call chain below it, what looks like a frame in the header is -F +addr's data address. */
    size_t leaf = reader->has_header_frame && reader->frames.count > 1;
    struct chain_check check = {0};
    for (size_t i = reader->frames.count; i-- > leaf;) {
        const struct frame_line *line = &reader->frames.items[i];
        unsigned inlining = reader->layout->binaries ? inlining_variant(line, i > leaf ? line - 1 : NULL) : 0;
        push_frame(sink, line, variant | inlining, i == leaf, &check);
    }
    sink->tag =
        chain_check_tag(&check, reader->frames.count ? !reader->has_header_frame || leaf : reader->layout->has_chains,
                        header->period.size);
    set_time_and_thread(reader);
    struct decimal period = decimal_whole(1);
    if (!sink->options->samples)
        decimal_parse(header->period, &period);
    sink_emit_to(sink, AFTER, period);
}

static inline void add_frame(struct reader *reader, struct slice line)
{
    uint64_t hash = frame_cache_hash_ends(line);
    frame_cache_prefetch_slot(&reader->sink->line_cache, hash);
    VEC_NEXT(reader->frames) = (struct frame_line){.text = line, .hash = hash};
}

static void count_lost(struct sink *sink, struct slice record)
{
    uint64_t lost;
    if (slice_holds(record, "PERF_RECORD_LOST") && slice_to_u64(slice_drop_word(&record), &lost))
        sink->batch->findings.lost += lost;
}

static void begin_sample(struct reader *reader, const struct perf_header *header)
{
    end_sample(reader);
    reader->frames.count = 0;
    if (header->rest.size && is_bookkeeping(header->rest)) {
        count_lost(reader->sink, header->rest);
        return;
    }
    /* Cut off, a header could be added to the wrong metric, or have the start of an address taken for a period. */
    if (lines_ended_abruptly(&reader->sink->lines) && !header->event.size && !header->rest.size) {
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

/* `  file.c:41`, or `  libc.so.6[2724a]` where there is no line */
static bool is_source_line(struct slice line)
{
    slice_drop_suffix(&line, " (inlined)");
    if (slice_indent(line) != 2)
        return false;
    if (slice_drop_suffix(&line, "]"))
        return slice_drop_while(&line, is_hex).size && slice_last(line) == '[';
    return (slice_drop_suffix(&line, "?") || slice_drop_while(&line, is_digit).size) && slice_last(line) == ':';
}

static void read_stray(struct reader *reader, struct slice line)
{
    struct perf_header header;
    bool may_be_header = perf_read_header(line, ANCHOR_TIME, &header) || perf_read_header(line, ANCHOR_EVENT, &header);
    reader->after_odd_header |= may_be_header;
    bool has_frame = is_frame_line(line) || (perf_read_header(line, ANCHOR_NONE, &header) && header.rest.size);
    /* If this was a header, its frames must not go to the sample before. */
    if (reader->blank_lines && (reader->frames.count || may_be_header))
        end_sample(reader);
    if (read_evident_header(line, &header) && !lines_ended_abruptly(&reader->sink->lines)) {
        sink_fail(reader->sink, "this sample has other columns than the rest; pass joined files as separate inputs");
    } else if (has_frame) {
        sink_pass_over(reader->sink);
        sink_damaged(reader->sink);
    } else {
        sink_unreadable(reader->sink);
    }
}

/* False if the line is no data. */
static bool read_other_line(struct reader *reader, struct slice line)
{
    const struct layout *layout = reader->layout;
    struct perf_header header;
    bool at_start = reader->blank_lines || !reader->in_sample;
    bool is_bare = layout->anchor == ANCHOR_NONE && layout->has_chains;
    bool is_padded = !layout->pads_headers || slice_at(lines_last(&reader->sink->lines), line.size) == ' ';
    bool is_frame = is_bare && at_start ? is_indented_frame(line) : is_frame_line(line);
    if (is_comment(line) || (line.data[0] == '|' && is_digit(slice_at(line, 1))))
        return false;
    if (is_bookkeeping(line)) {
        count_lost(reader->sink, line);
    } else if (read_sure_header(layout, line, &header)) {
        begin_sample(reader, &header);
    } else if (reader->in_sample && reader->frames.count && is_source_line(line)) {
        slice_drop_suffix(&line, " (inlined)");
        if (reader->sink->options->srcline || reader->sink->options->context)
            VEC_LAST(reader->frames).source_line = slice_trim_left(line);
    } else if (is_bare && at_start && (is_frame ? !reader->after_odd_header : is_padded) &&
               read_bare_header(layout, is_frame ? SLICE("") : line, &header)) {
        begin_sample(reader, &header);
        if (is_frame)
            add_frame(reader, line);
    } else if (is_frame && reader->in_sample && reader->blank_lines < 2 && (layout->has_chains || !at_start) &&
               (!reader->has_header_frame || line.data[0] == '\t' || layout->has_chains)) {
        add_frame(reader, line);
    } else if (is_bare && is_padded && reader->in_sample && (layout->has_ids || !reader->frames.count) &&
               read_bare_header(layout, line, &header)) {
        sink_fail(reader->sink,
                  "this line could be a sample's header or the program's output; keep the time column (-F +time)");
    } else {
        read_stray(reader, line);
        return false;
    }
    return true;
}

static void parse(const void *layout, struct sink *sink)
{
    struct reader reader = {.layout = layout, .sink = sink, .event = SLICE("")};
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
}

struct tally {
    size_t headers, padded, with_periods, with_events, with_ids, with_words, with_both;
};

struct census {
    size_t lines, tabbed_frames, chained_frames, header_frames, sideband, unmistakable, telling_lines, headless_samples;
    struct tally by_anchor[ANCHOR_TIME + 1];
    bool has_perf_comment;
};

/* False if the line looks like none of perf's. */
static bool count_line(struct census *census, struct slice line, struct slice next)
{
    struct perf_header header;
    enum anchor anchor = ANCHOR_TIME;
    while (!perf_read_header(line, anchor, &header))
        anchor--;
    if (noise_is_trace_frame(line) || noise_prefix_size(line))
        return false;
    census->lines++;
    census->telling_lines += is_telling(line);
    census->sideband += slice_holds(line, "PERF_RECORD_");
    census->tabbed_frames += line.data[0] == '\t' && perf_address_end(line) == FRAME_ADDRESS_END;
    bool has_frame = perf_find_frame(header.rest).size;
    if (line.data[0] == '\t' ||
        (is_indented_frame(line) && (anchor == ANCHOR_NONE ? header.rest.data == line.data : !has_frame))) {
        census->chained_frames += is_indented_frame(line);
        return is_indented_frame(line);
    }
    bool has_chain =
        !has_frame && (is_indented_frame(next) || (anchor && perf_address_end(next) && slice_last(next) == ')'));
    struct perf_thread thread = perf_read_thread(header.thread, true);
    if (!has_frame && !has_chain && !(anchor && thread.tid.size && (header.event.size || !header.rest.size)))
        return false;
    /* A program's line that happens to precede frames has words where a header has none. */
    if (!has_frame && !header.event.size && (header.rest.size || (!anchor && thread.comm.size > LONGEST_COMM)))
        return false;
    census->header_frames += has_frame;
    census->chained_frames += has_chain;
    census->unmistakable +=
        anchor && (has_frame || has_chain || (thread.tid.size && header.time.size && header.event.size));
    struct tally *tally = &census->by_anchor[anchor];
    tally->headers++;
    tally->padded += has_chain && *slice_end(line) == ' ';
    tally->with_periods += header.period.size > 0;
    tally->with_events += header.event.size > 0;
    tally->with_ids += thread.tid.size > 0;
    tally->with_words += thread.comm.size > 0;
    tally->with_both += thread.tid.size && thread.comm.size;
    return true;
}

static struct census take_census(const struct head *head)
{
    struct census census = {0};
    struct slice text = head->text;
    /* A program's output may come first, so the count starts with the first line of data. */
    for (size_t budget = PROBE_LINES; text.size && budget;) {
        struct slice line = slice_take_line(&text), ahead = text, next = slice_take_line(&ahead);
        census.headless_samples += !line.size && is_indented_frame(next);
        if (is_comment(line))
            census.has_perf_comment |= slice_starts(line, "# captured on") || slice_starts(line, "# perf version");
        else if (line.size && line.size < 8 << 10 && (count_line(&census, line, next) || budget < PROBE_LINES))
            budget--;
    }
    return census;
}

static enum match probe(const struct head *head)
{
    struct census census = take_census(head);
    if (census.unmistakable || census.telling_lines >= 3 || census.tabbed_frames * 2 > census.lines)
        return MATCH_CERTAIN;
    if (census.has_perf_comment && !census.lines)
        return head->is_whole ? MATCH_CERTAIN : MATCH_MORE;
    size_t fitting = census.by_anchor[ANCHOR_TIME].headers + census.by_anchor[ANCHOR_EVENT].headers +
                     census.header_frames + census.chained_frames + census.sideband;
    return fitting && fitting * 2 >= census.lines ? MATCH_PLAUSIBLE : MATCH_NO;
}

/* One header can be ambiguous, but a recording keeps its columns throughout. */
static void *open_input(const struct head *head, struct input *input)
{
    struct census census = take_census(head);
    struct layout *layout = NEW(struct layout);
    input->has_health = true;
    const struct read_options *options = input->collector->options;
#ifdef HAVE_ELFUTILS
    layout->binaries = perf_wants_inlines(options) ? binaries_new(options->symfs) : NULL;
#else
    if (perf_wants_inlines(options))
        diag_note(input->diag,
                  "this build has no elfutils, so only the inlined functions that perf script lists are shown");
#endif
    layout->has_chains = census.tabbed_frames || census.chained_frames > census.header_frames;
    size_t timed = census.by_anchor[ANCHOR_TIME].headers;
    size_t untimed = census.by_anchor[ANCHOR_EVENT].headers + census.by_anchor[ANCHOR_NONE].headers;
    if (timed ? timed * 2 >= untimed : !census.lines)
        layout->anchor = ANCHOR_TIME;
    else if (census.by_anchor[ANCHOR_EVENT].headers > census.by_anchor[ANCHOR_NONE].headers)
        layout->anchor = ANCHOR_EVENT;
    const struct tally *tally = &census.by_anchor[layout->anchor];
    layout->has_events = tally->with_events && tally->with_events * 2 >= tally->headers;
    layout->pads_headers = tally->padded * 2 > tally->headers;
    layout->has_periods = tally->with_periods && tally->with_periods * 2 >= tally->headers;
    layout->has_ids = tally->with_ids * 10 >= tally->headers * 9 && (tally->headers || !census.lines);
    size_t named = layout->has_ids ? tally->with_both : tally->with_words;
    layout->has_comm = named * 4 > MAX(tally->headers, census.headless_samples) || !census.lines;
    return layout;
}

static void close_input(void *opaque)
{
    struct layout *layout = opaque;
#ifdef HAVE_ELFUTILS
    binaries_free(layout->binaries);
#endif
    free(layout);
}

const struct format format_perf_script = {
    .name = "perf",
    .summary = "perf script",
    .is_telling = is_telling,
    .probe = probe,
    .open = open_input,
    .close = close_input,
    .starts_record = starts_record,
    .parse = parse,
};
