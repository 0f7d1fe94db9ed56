#include "collapse/formats/perf/script_plan.h"

#include "collapse/syntax/noise.h"

/* The kernel's limit on a thread's name. */
enum { LONGEST_COMM = 15 };

bool perf_is_bookkeeping(struct slice line)
{
    line = slice_trim_left(line);
    return slice_starts(line, "PERF_RECORD_") || slice_starts(line, "instruction trace error");
}

bool perf_is_comment(struct slice line)
{
    return slice_starts(line, "# ") || slice_is(line, "#");
}

bool perf_is_indented_frame(struct slice line)
{
    size_t end = perf_address_end(line);
    return end > FRAME_ADDRESS_END || (end && line.data[0] == '\t');
}

bool perf_is_frame_line(struct slice line)
{
    return perf_is_indented_frame(line) ||
           (perf_address_end(line) && slice_last(line) == ')' &&
            (slice_holds(line, " (/") || slice_holds(line, " ([") || perf_address_end(slice_trim_left(line)) >= 6));
}

bool perf_read_evident_header(struct slice line, struct perf_header *header)
{
    return line.data[0] != '\t' && perf_read_header(line, ANCHOR_TIME, header) && header->event.size &&
           perf_read_thread(header->thread, true).tid.size && !log_prefix_size(line);
}

/* Whether the text is an address that ends where perf's do, a blank and a symbol. If the address has only decimal
 * digits it could be from any table, so the line must then also start with a tab or end in a module. */
static bool is_telling_frame(struct slice text)
{
    size_t end = perf_address_end(text);
    struct slice address = slice_trim_left(slice_first(text, end));
    bool is_aligned = end == FRAME_ADDRESS_END || end == FRAME_ADDRESS_END + 1 || end == FRAME_ADDRESS_END + 7;
    return is_aligned && text.size > end + 1 && !is_blank(text.data[end + 1]) &&
           (text.data[0] == '\t' || slice_last(text) == ')' || !slice_all(address, is_digit));
}

bool perf_is_telling(struct slice line)
{
    struct perf_header header;
    if (!line.size || is_telling_frame(line) || slice_starts(line, "# captured on"))
        return line.size;
    return perf_read_evident_header(line, &header) ||
           (slice_holds(line, "  ") && perf_read_header(line, ANCHOR_NONE, &header) && is_telling_frame(header.rest));
}

/* Whether a header's thread ends in an id. A name can end in a number too, but hardly in one that is padded or has four
 * digits. */
static bool has_evident_ids(struct slice text)
{
    struct perf_thread thread = perf_read_thread(text, true);
    return thread.comm.size && thread.tid.size &&
           (thread.tid.size >= 4 || slice_ends(slice_between(text.data, thread.tid.data), "  "));
}

/* Whether a header has the plan's columns. If not, the line is the program's own output, or is from another
 * recording. */
static bool has_same_columns(const struct script_plan *plan, const struct perf_header *header)
{
    struct slice thread = header->thread;
    if (header->rest.size && perf_is_bookkeeping(header->rest))
        return true;
    /* A period may be missing, since tracepoints have none. But if headers have few other columns to be recognised by,
     * the period must match too. */
    bool may_differ_in_period = plan->has_events && (plan->has_ids || header->time.size);
    if ((header->event.size > 0) != plan->has_events ||
        (!may_differ_in_period && (header->period.size > 0) != plan->has_periods))
        return false;
    if (plan->has_ids && plan->has_comm && is_digit(slice_last(thread)))
        return true; /* the usual case, which needs no more work */
    struct perf_thread parts = perf_read_thread(thread, plan->has_ids);
    return (plan->has_ids ? parts.tid.size : !has_evident_ids(thread)) && (plan->has_comm || !parts.comm.size);
}

/* Reads the line as a header by the most reliable anchor that it has, and returns that anchor. */
static inline enum anchor read_by_best_anchor(struct slice line, struct perf_header *header)
{
    enum anchor anchor = ANCHOR_TIME;
    while (!perf_read_header(line, anchor, header))
        anchor--;
    return anchor;
}

bool perf_read_sure_header(const struct script_plan *plan, struct slice line, struct perf_header *header)
{
    if (!line.size || line.data[0] == '\t' || perf_is_comment(line))
        return false;
    if (plan->has_chains && slice_last(line) == ')' && perf_address_end(line) >= FRAME_ADDRESS_END &&
        !slice_holds(line, ":  "))
        return false;
    enum anchor anchor = read_by_best_anchor(line, header);
    if (anchor == ANCHOR_NONE && (plan->has_chains || !header->rest.size))
        return false;
    if (anchor == ANCHOR_EVENT && plan->has_chains && slice_last(line) == ')' && perf_address_end(line) &&
        !perf_find_frame(header->rest).size)
        return false;
    if (anchor == plan->anchor && has_same_columns(plan, header))
        return plan->has_events || !header->rest.size || perf_is_bookkeeping(header->rest) ||
               perf_find_frame(header->rest).size;
    return plan->has_ids && plan->has_comm && perf_read_evident_header(line, header);
}

bool perf_read_bare_header(const struct script_plan *plan, struct slice line, struct perf_header *header)
{
    return !perf_read_header(line, ANCHOR_TIME, header) && perf_read_header(line, ANCHOR_NONE, header) &&
           !header->rest.size && has_same_columns(plan, header) && !noise_is_trace_frame(line) &&
           perf_read_thread(header->thread, plan->has_ids).comm.size <= LONGEST_COMM;
}

/* How many headers were seen with one anchor, and how many of them had each column. */
struct tally {
    size_t headers, padded, with_periods, with_events, with_ids, with_words, with_both;
};

struct census {
    size_t lines, tabbed_frames, chained_frames, header_frames, sideband, unmistakable, telling_lines, headless_samples;
    struct tally by_anchor[ANCHOR_TIME + 1];
    bool has_perf_comment;
};

static bool count_if_chained(struct census *census, struct slice line)
{
    bool is_chained = perf_is_indented_frame(line);
    census->chained_frames += is_chained;
    return is_chained;
}

/* False if the line looks like none of perf's. */
static bool count_line(struct census *census, struct slice line, struct slice next)
{
    if (noise_is_trace_frame(line) || log_prefix_size(line) || perf_is_source_line(line))
        return false;
    census->lines++;
    census->telling_lines += perf_is_telling(line);
    census->sideband += slice_holds(line, "PERF_RECORD_");
    if (line.data[0] == '\t') {
        census->tabbed_frames += perf_address_end(line) == FRAME_ADDRESS_END;
        return count_if_chained(census, line);
    }
    struct perf_header header;
    enum anchor anchor = read_by_best_anchor(line, &header);
    bool has_frame = perf_find_frame(header.rest).size;
    if ((anchor == ANCHOR_NONE ? header.rest.data == line.data : !has_frame) && count_if_chained(census, line))
        return true;
    bool has_chain = !has_frame && (perf_is_indented_frame(next) || (anchor && perf_is_frame_line(next)));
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

static struct census take_census(const struct head *head, bool stops_when_certain)
{
    enum { LONGEST_COUNTED_LINE = 8 << 10 };
    struct census census = {0};
    struct slice text = head->text;
    /* A program's output may come first, so lines count against the budget only from the first line of data on. */
    for (size_t budget = PROBE_LINES; text.size && budget && !(stops_when_certain && census.unmistakable);) {
        struct slice line = slice_take_line(&text), ahead = text, next = slice_take_line(&ahead);
        census.headless_samples += !line.size && perf_is_indented_frame(next);
        if (perf_is_comment(line))
            census.has_perf_comment |= slice_starts(line, "# captured on") || slice_starts(line, "# perf version");
        else if (line.size && line.size < LONGEST_COUNTED_LINE &&
                 (count_line(&census, line, next) || budget < PROBE_LINES))
            budget--;
    }
    return census;
}

enum match perf_script_probe(const struct head *head)
{
    struct census census = take_census(head, true);
    if (census.unmistakable || census.telling_lines >= 3 || census.tabbed_frames * 2 > census.lines)
        return MATCH_CERTAIN;
    if (census.has_perf_comment && !census.lines)
        return head->is_whole ? MATCH_CERTAIN : MATCH_MORE;
    size_t fitting = census.by_anchor[ANCHOR_TIME].headers + census.by_anchor[ANCHOR_EVENT].headers +
                     census.header_frames + census.chained_frames + census.sideband;
    return fitting && fitting * 2 >= census.lines ? MATCH_PLAUSIBLE : MATCH_NO;
}

struct script_plan perf_find_plan(const struct head *head)
{
    struct census census = take_census(head, false);
    struct script_plan plan = {0};
    plan.has_chains = census.tabbed_frames || census.chained_frames > census.header_frames;
    size_t timed = census.by_anchor[ANCHOR_TIME].headers;
    size_t untimed = census.by_anchor[ANCHOR_EVENT].headers + census.by_anchor[ANCHOR_NONE].headers;
    if (timed ? timed * 2 >= untimed : !census.lines)
        plan.anchor = ANCHOR_TIME;
    else if (census.by_anchor[ANCHOR_EVENT].headers > census.by_anchor[ANCHOR_NONE].headers)
        plan.anchor = ANCHOR_EVENT;
    const struct tally *tally = &census.by_anchor[plan.anchor];
    plan.has_events = tally->with_events && tally->with_events * 2 >= tally->headers;
    plan.pads_headers = tally->padded * 2 > tally->headers;
    plan.has_periods = tally->with_periods && tally->with_periods * 2 >= tally->headers;
    plan.has_ids = tally->with_ids * 10 >= tally->headers * 9 && (tally->headers || !census.lines);
    size_t named = plan.has_ids ? tally->with_both : tally->with_words;
    plan.has_comm = named * 4 > MAX(tally->headers, census.headless_samples) || !census.lines;
    return plan;
}
