#include "collapse/syntax/json_reader.h"

#include "collapse/syntax/urls.h"

enum { PIECE_SIZE = 64 << 10, LONGEST_JSON_LOG = 4 << 20 };

static const char *const kind_names[] = {
    [JSON_CPUPROFILE] = "cpuprofile",
    [JSON_TRACE] = "chrome-trace",
    [JSON_SPEEDSCOPE] = "speedscope",
};

enum match json_probe(const struct head *head, enum json_kind kind)
{
    struct json_found found = json_search(head->bytes, head->is_whole, false);
    if (found.kind)
        return found.kind == kind ? MATCH_CERTAIN : MATCH_NO;
    bool may_follow = found.has_other_json && !head->is_whole && head->bytes.size < LONGEST_JSON_LOG;
    return found.is_undecided || may_follow ? MATCH_MORE : MATCH_NO;
}

/* Leaves the source at the opening bracket of the next profile, and makes its line the sink's current one. */
static bool find_document(struct sink *sink, enum json_kind kind)
{
    for (size_t wanted = PIECE_SIZE; !sink->failed;) {
        struct slice window = source_peek(sink_source(sink), wanted);
        bool is_whole = sink_source(sink)->ended;
        struct json_found found = json_search(window, is_whole, true);
        sink_skip_banner(sink, found.passed);
        if (!found.kind && !found.is_at_fragment) {
            if (is_whole)
                return false;
            wanted = found.passed ? PIECE_SIZE : MIN(window.size * 4, (size_t)MAX_RECORD_SIZE + 1);
            if (found.passed || window.size <= MAX_RECORD_SIZE)
                continue;
        }
        sink_count_lines(sink, 1);
        if (found.is_at_fragment)
            return sink_fail(sink, "this is part of a JSON profile whose start is damaged or missing");
        if (!found.kind)
            return sink_fail(sink, "no profile begins within the limit of %d MiB", MAX_RECORD_SIZE >> 20);
        if (found.kind != kind)
            return sink_fail(sink, "a profile in %s format begins here, in input that is read as %s",
                             kind_names[found.kind], kind_names[kind]);
        source_skip(sink_source(sink), found.start - found.passed);
        return !sink->failed;
    }
    return false;
}

static uint64_t count_newlines(struct slice text)
{
    uint64_t count = 0;
    for (const char *newline; (newline = slice_find_byte(text, '\n')); count++)
        text = slice_between(newline + 1, slice_end(text));
    return count;
}

bool json_read_document(struct sink *sink, enum json_kind kind, struct json_parser *parser)
{
    /* The line on which the previous document ended was counted, so that messages could name it. The rest of that line
     * has yet to be read, and will count it again. */
    sink_uncount_line(sink);
    if (!find_document(sink, kind))
        return false;
    json_parser_begin(parser);
    enum json_status status = JSON_WANTS_MORE;
    while (status == JSON_WANTS_MORE) {
        size_t backlog = json_parser_backlog(parser);
        if (backlog > MAX_RECORD_SIZE)
            return sink_fail(sink, "a JSON value is longer than the limit of %d MiB", MAX_RECORD_SIZE >> 20);
        size_t wanted = MIN(backlog, MAX_RECORD_SIZE - backlog) + 1;
        struct slice piece = source_peek(sink_source(sink), wanted), rest = piece;
        status = piece.size ? json_parser_feed(parser, &rest) : json_parser_finish(parser);
        struct slice taken = slice_first(piece, piece.size - rest.size);
        sink_count_lines(sink, count_newlines(taken));
        source_skip(sink_source(sink), taken.size);
    }
    if (status == JSON_STOPPED)
        sink_fail(sink, "%s", json_parser_cause(parser));
    return !sink->failed;
}

name_id json_name(struct sink *sink, struct slice text)
{
    if (!urls_may_be_in(text))
        return sink_name(sink, text);
    sink->text.size = 0;
    urls_add_text(&sink->text, text);
    return sink_name(sink, buffer_slice(&sink->text));
}
