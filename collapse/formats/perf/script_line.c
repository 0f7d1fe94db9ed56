#include "collapse/formats/perf/script_line.h"

#include "collapse/tidy.h"

/* perf right-aligns these columns. When there is no time or event between them, only the width tells a period or an
 * address from a thread's id. */
enum { COMM_WIDTH = 16, PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16 };

static bool is_id_byte(char c)
{
    return is_digit(c) || c == '/' || c == '-';
}

static bool is_ids(struct slice word)
{
    return is_digit(slice_last(word)) && slice_all(word, is_id_byte);
}

static bool is_cpu(struct slice word)
{
    return slice_take(&word, "[") && slice_drop_suffix(&word, "]") && is_ids(word);
}

static bool is_misc_byte(char c)
{
    return is_one_of(c, "KUHGgMESp");
}

static bool is_date_or_clock_byte(char c)
{
    return is_digit(c) || is_one_of(c, "-:.");
}

size_t perf_address_end(struct slice line)
{
    struct slice rest = slice_trim_left(line);
    size_t digits = slice_take_while(&rest, is_hex).size;
    if (!digits || digits > ADDRESS_WIDTH || (rest.size && !is_blank(rest.data[0])))
        return 0;
    return line.size - rest.size;
}

/* Returns where the last address column starts, including the blanks that pad it, or NULL if there is none. */
static const char *find_address_column(struct slice text)
{
    const char *found = NULL;
    for (; text.size; slice_take_word(&text))
        if (perf_address_end(text) > ADDRESS_WIDTH)
            found = text.data;
    return found;
}

struct slice perf_find_frame(struct slice rest)
{
    struct slice after_first = rest;
    slice_take_word(&after_first);
    /* If there is a second address, the frame starts there. What comes before is -F +addr's data address or a
     * tracepoint's fields. */
    const char *later = slice_last(rest) == ')' ? find_address_column(after_first) : NULL;
    if (later)
        return slice_between(later, slice_end(rest));
    size_t end = perf_address_end(rest);
    return end > ADDRESS_WIDTH || (end && slice_last(rest) == ')') ? rest : SLICE("");
}

/* Takes `PERIOD EVENT:`, or either, from what follows the time. */
static void read_after_time(struct slice text, struct perf_header *header)
{
    struct slice rest = text, word = slice_take_word(&rest);
    struct slice after_next = rest;
    /* A wide number may be the address of a frame, unless an event or another address follows. */
    if (slice_all(word, is_digit) &&
        (text.size - rest.size <= ADDRESS_WIDTH || perf_address_end(rest) > ADDRESS_WIDTH ||
         slice_last(slice_take_word(&after_next)) == ':')) {
        header->period = word;
        text = rest;
        word = slice_take_word(&rest);
    }
    if (!slice_starts(word, "PERF_RECORD_") && slice_drop_suffix(&word, ":")) {
        header->event = word;
        text = rest;
    }
    header->rest = text;
}

static bool read_with_time(struct slice line, struct perf_header *header)
{
    for (struct slice rest = line; rest.size;) {
        const char *colon = slice_find_byte(rest, ':');
        if (!colon)
            return false;
        rest = slice_between(colon + 1, slice_end(line));
        struct slice before = slice_between(line.data, colon);
        if ((rest.size && !is_blank(rest.data[0])) || !slice_drop_while(&before, is_digit).size ||
            !slice_drop_suffix(&before, ".") || !slice_drop_while(&before, is_digit).size ||
            (before.size && !is_blank(slice_last(before))))
            continue;
        header->time = slice_between(slice_end(before), colon);
        header->thread = slice_trim_right(before);
        read_after_time(rest, header);
        return true;
    }
    return false;
}

static void split_off_period(struct slice text, struct perf_header *header)
{
    struct slice thread = slice_trim_right(text);
    size_t end = thread.size;
    struct slice word = slice_drop_word(&thread);
    /* A number is the period if it is padded to the period's width. If nothing comes before it, it could instead be a
     * padded thread name that is all digits, so it must end exactly where a period would. */
    bool is_period = slice_all(word, is_digit) && (thread.size ? end - thread.size > PERIOD_WIDTH
                                                               : end == PERIOD_WIDTH || end == PERIOD_WIDTH + 1 ||
                                                                     end == COMM_WIDTH + 1 + PERIOD_WIDTH);
    header->thread = is_period ? thread : slice_trim_right(text);
    if (is_period)
        header->period = word;
}

static bool read_with_event(struct slice line, struct perf_header *header)
{
    struct slice previous = {0};
    for (struct slice rest = line, word; (word = slice_take_word(&rest)).size; previous = word) {
        /* A word that ends in a colon is not always the event, since a thread can be called `tmux: server`. */
        if (slice_last(word) != ':' || word.size < 3 || !is_word(word.data[0]) ||
            !(is_ids(previous) || is_cpu(previous) || !rest.size || perf_address_end(rest) > ADDRESS_WIDTH))
            continue;
        split_off_period(slice_between(line.data, word.data), header);
        header->event = slice_first(word, word.size - 1);
        header->rest = rest;
        return true;
    }
    return false;
}

bool perf_read_header(struct slice line, enum anchor anchor, struct perf_header *header)
{
    struct slice none = slice_first(line, 0);
    *header = (struct perf_header){none, none, none, none, none};
    if (anchor == ANCHOR_TIME)
        return read_with_time(line, header);
    if (anchor == ANCHOR_EVENT)
        return read_with_event(line, header);
    const char *address = find_address_column(line);
    header->rest = slice_between(address ? address : slice_end(line), slice_end(line));
    split_off_period(slice_between(line.data, header->rest.data), header);
    return true;
}

struct perf_thread perf_read_thread(struct slice text, bool has_ids)
{
    struct slice rest = text, word = slice_drop_word(&rest);
    if (word.size > 8 && slice_at(word, 2) == ':' && slice_all(word, is_date_or_clock_byte)) { /* -F +tod */
        slice_drop_word(&rest);
        text = rest;
        word = slice_drop_word(&rest);
    }
    struct slice before_misc = rest, previous = slice_drop_word(&before_misc);
    if (slice_all(word, is_misc_byte) && (is_cpu(previous) || (has_ids && is_ids(previous)))) {
        text = rest;
        word = slice_drop_word(&rest);
    }
    if (is_cpu(word)) {
        text = rest;
        word = slice_drop_word(&rest);
    }
    struct perf_thread thread = {.comm = slice_trim_left(text)};
    if (has_ids && is_ids(word)) {
        thread = (struct perf_thread){.comm = slice_trim_left(rest), .tid = word};
        slice_cut(word, "/", &thread.pid, &thread.tid);
    }
    return thread;
}

/* read_with_time() has checked that it is digits, a point and digits. */
uint64_t perf_read_time(struct slice time)
{
    enum { MOST_WHOLE_DIGITS = 10, NANOSECOND_DIGITS = 9 };
    static const uint32_t scales[NANOSECOND_DIGITS + 1] = {1000000000, 100000000, 10000000, 1000000, 100000,
                                                           10000,      1000,      100,      10,      1};
    if (!time.size)
        return NO_TIME;
    uint64_t digits = 0;
    size_t point = 0;
    for (; time.data[point] != '.'; point++)
        digits = digits * 10 + (uint64_t)(time.data[point] - '0');
    struct slice decimals = slice_first(slice_from(time, point + 1), NANOSECOND_DIGITS);
    for (size_t i = 0; i < decimals.size; i++)
        digits = digits * 10 + (uint64_t)(decimals.data[i] - '0');
    return point <= MOST_WHOLE_DIGITS ? digits * scales[decimals.size] : NO_TIME;
}

/* Returns the `(` that matches the `)` at the end of the line, or NULL. The module's path may hold parentheses too,
 * even unpaired ones. */
static const char *find_module(struct slice text)
{
    size_t depth = 0;
    for (size_t at = text.size; at--;) {
        depth += (size_t)((text.data[at] == ')') - (text.data[at] == '('));
        if (!depth && (!at || is_blank(text.data[at - 1])))
            return text.data + at;
        if (!depth)
            break;
    }
    const char *path = slice_find_last(text, " (/");
    return path ? path + 1 : NULL;
}

bool perf_read_frame(struct slice line, struct perf_frame *frame)
{
    struct slice rest = slice_trim_left(line);
    frame->address = slice_take_while(&rest, is_hex);
    if (!frame->address.size || (rest.size && !is_blank(rest.data[0])))
        return false;
    rest = slice_trim_left(rest);
    frame->module = slice_first(rest, 0);
    if (slice_last(rest) == ')') {
        /* Nearly always the last parenthesis of the line opens the module, and a search from the left is faster. */
        const char *open = NULL;
        for (const char *at = rest.data; (at = slice_find_byte(slice_between(at, slice_end(rest)), '('));)
            open = at++;
        if (!open || (open > rest.data && !is_blank(open[-1])) ||
            slice_find_byte(slice_between(open, slice_end(rest)), ')') != slice_end(rest) - 1)
            open = find_module(rest);
        if (open) {
            frame->module = slice_between(open + 1, slice_end(rest) - 1);
            rest = slice_trim_right(slice_between(rest.data, open));
        }
    }
    frame->symbol = tidy_drop_offset(rest);
    frame->offset = slice_from(rest, frame->symbol.size + strlen("+0x"));
    return true;
}

bool perf_is_source_line(struct slice line)
{
    slice_drop_suffix(&line, " (inlined)");
    if (slice_indent(line) != 2)
        return false;
    if (slice_drop_suffix(&line, "]"))
        return slice_drop_while(&line, is_hex).size && slice_last(line) == '[';
    return (slice_drop_suffix(&line, "?") || slice_drop_while(&line, is_digit).size) && slice_last(line) == ':';
}
