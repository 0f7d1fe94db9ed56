/* Folded text, as stackcollapse, async-profiler, py-spy and many others write it:
 *
 *     main;parse;read 60
 *     main;parse;read 60 75       (a differential, if every line has two numbers)
 */
#include "collapse/format.h"

static bool is_numeral(char c)
{
    return is_digit(c) || c == '.';
}

/* Drops a final number and the blanks before it. */
static bool drop_weight(struct slice *line, struct decimal *weight)
{
    struct slice rest = *line, number = slice_drop_while(&rest, is_numeral);
    if (!is_blank(slice_last(rest)) || !decimal_parse(number, weight))
        return false;
    *line = slice_trim_right(rest);
    return true;
}

static bool is_comment(struct slice line)
{
    return !line.size || slice_starts(line, "# ") || slice_is(line, "#");
}

/* A shell prompt can end in a number too. */
static bool read_line(struct slice *line, struct decimal *weight)
{
    return drop_weight(line, weight) && (!slice_starts(*line, "$ ") || slice_find_byte(*line, ';'));
}

/* gperftools writes `main<00000000004013c4>`. */
static bool drop_address(struct slice *name)
{
    struct slice rest = *name;
    if (!slice_drop_suffix(&rest, ">") || slice_drop_while(&rest, is_hex).size != 16 || !slice_drop_suffix(&rest, "<"))
        return false;
    *name = rest;
    return true;
}

struct census {
    size_t readable, unreadable, with_callers, with_two_numbers, indented;
    size_t from_goexit, to_goexit, with_address;
};

static struct census take_census(const struct head *head)
{
    struct census census = {0};
    struct slice text = head->text, line;
    struct decimal weight;
    for (size_t budget = PROBE_LINES; probe_line(&text, &line, &budget);) {
        if (is_comment(line)) {
            budget++;
        } else if (read_line(&line, &weight)) {
            census.readable++;
            census.indented += is_blank(slice_at(line, 0));
            census.with_callers += slice_find_byte(line, ';') != NULL;
            census.from_goexit += slice_starts(line, "runtime.goexit;");
            census.to_goexit += slice_ends(line, ";runtime.goexit");
            struct slice after;
            census.with_address += slice_cut(line, "<0000", NULL, &after) &&
                                   slice_take_while(&after, is_hex).size == 12 && slice_starts(after, ">");
            census.with_two_numbers += drop_weight(&line, &weight);
        } else {
            census.unreadable++;
        }
    }
    return census;
}

/* Other profilers' text can end in a number where it was cut off: with no newline, no callers, and words or columns. */
static bool is_cut_from_other_text(const struct head *head, const struct census *census)
{
    struct slice last = head->text;
    slice_cut_last(last, "\n", NULL, &last);
    if (!head->is_whole || !last.size || census->with_callers)
        return false;
    last = slice_trim_right(last);
    if (!last.size || census->unreadable || census->indented || slice_holds(last, "  "))
        return true;
    bool is_short = census->readable == 1 || (census->readable == 2 && !census->with_two_numbers);
    return is_short && slice_drop_word(&last).size && slice_holds(last, " ");
}

static enum match probe(const struct head *head)
{
    struct census census = take_census(head);
    if (!census.readable && !census.unreadable)
        return head->is_whole ? MATCH_PLAUSIBLE : MATCH_MORE;
    if (is_cut_from_other_text(head, &census))
        return MATCH_NO;
    if (!census.unreadable)
        return !census.indented || census.with_callers * 2 > census.readable ? MATCH_CERTAIN : MATCH_PLAUSIBLE;
    /* A few lines of banner are fine. A few numbers in another kind of text are not. */
    bool mostly = census.with_callers * 2 >= census.readable && census.with_callers * 4 >= census.unreadable;
    return mostly || census.readable >= census.unreadable * 10 ? MATCH_PLAUSIBLE : MATCH_NO;
}

/* Only the last line settles whether `f 5 7` is a differential or a function `f 5`. So until then its stack ends in
 * `f 5`, in a tree apart, and has both weights. */
static void *open_input(const struct head *head, struct input *input)
{
    struct census census = take_census(head);
    if (census.readable && census.with_two_numbers == census.readable && !input->collector->options->no_diff)
        input->own_tree = tree_new();
    return NULL;
}

static name_id without_number(struct collector *collector, name_id name)
{
    struct slice text = collector_text(collector, name);
    struct decimal weight;
    drop_weight(&text, &weight);
    return collector_name(collector, text.size ? text : SLICE(NO_STACK));
}

static bool finish(const void *layout, struct input *input)
{
    bool is_differential = !input->findings.has_one_column;
    if (input->own_tree && input->collector->options->flame_chart)
        return diag_fail(input->diag,
                         "%s: a differential cannot be a flame chart; if names merely end in a number, use --no-diff",
                         input->name);
    return !input->own_tree || input_merge_own_tree(input, is_differential, is_differential ? without_number : NULL);
}

static bool starts_record(const void *layout, struct slice previous, struct slice line)
{
    return true;
}

enum dialect { PLAIN, LEAF_FIRST, GPERFTOOLS };

static name_id name_frame(struct sink *sink, struct slice name, enum dialect dialect)
{
    if (dialect == GPERFTOOLS) {
        slice_drop_suffix(&name, "[inline]");
        drop_address(&name);
    }
    return sink_name(sink, name);
}

static void parse_dialect(struct sink *sink, enum dialect dialect)
{
    VEC(size_t) ends = {0}; /* of the frames of the previous stack, with their semicolons */
    struct slice previous = SLICE("");
    bool drops_root = sink->options->no_comm && dialect == PLAIN;
    for (struct slice stack; sink_line(sink, &stack);) {
        struct decimal weight, before;
        if (is_comment(stack))
            continue;
        if (!read_line(&stack, &weight)) {
            sink_unreadable(sink);
            continue;
        }
        /* ` 5 7` may be a differential's line with no stack, which only its first blank shows. */
        if (!sink->input->own_tree || !slice_all(slice_trim_left(stack), is_numeral))
            stack = slice_trim_left(stack);

        /* Sorted input shares most of each line with the line before. */
        size_t same = slice_common_prefix(previous, stack);
        while (ends.count && VEC_LAST(ends) > same)
            ends.count--;
        sink_truncate(sink, ends.count - (ends.count && drops_root));
        for (size_t at = ends.count ? VEC_LAST(ends) : 0; stack.size && at <= stack.size;) {
            struct slice rest = slice_from(stack, at), name = slice_take_until(&rest, ';');
            if (ends.count || !drops_root)
                sink_push(sink, name_frame(sink, name, dialect));
            VEC_NEXT(ends) = at += name.size + 1;
            if (ends.count > MAX_DEPTH)
                break;
        }
        if (dialect == LEAF_FIRST)
            sink_reverse(sink, 0);
        else
            previous = stack;

        sink_emit_to(sink, AFTER, weight);
        if (sink->input->own_tree && drop_weight(&stack, &before))
            sink_emit_to(sink, BEFORE, before);
        else
            sink->batch->findings.has_one_column = true;
    }
    free(ends.items);
}

static void parse(const void *layout, struct sink *sink)
{
    parse_dialect(sink, PLAIN);
}

const struct format format_folded = {
    .name = "folded",
    .summary = "Folded stacks, also with two columns",
    .aliases = "collapsed",
    .probe = probe,
    .open = open_input,
    .is_folded = true,
    .starts_record = starts_record,
    .parse = parse,
    .finish = finish,
};

/* Every goroutine starts in runtime.goexit, so that is the root. */
static enum match probe_fgprof(const struct head *head)
{
    if (!slice_holds(head->text, ";runtime.goexit "))
        return MATCH_NO;
    struct census census = take_census(head);
    return census.to_goexit && !census.from_goexit ? probe(head) : MATCH_NO;
}

static void *open_fgprof(const struct head *head, struct input *input)
{
    diag_note(
        input->diag,
        "%s: these are fgprof's stacks, leaf first, so they were turned over (--format folded takes them as written)",
        input->name);
    return NULL;
}

static void parse_fgprof(const void *layout, struct sink *sink)
{
    parse_dialect(sink, LEAF_FIRST);
}

const struct format format_fgprof = {
    .name = "fgprof",
    .summary = "fgprof's folded output, which is leaf first",
    .probe = probe_fgprof,
    .open = open_fgprof,
    .is_folded = true,
    .starts_record = starts_record,
    .parse = parse_fgprof,
};

static enum match probe_gperftools(const struct head *head)
{
    return slice_holds(head->text, "<0000") && take_census(head).with_address ? probe(head) : MATCH_NO;
}

static void parse_gperftools(const void *layout, struct sink *sink)
{
    parse_dialect(sink, GPERFTOOLS);
}

const struct format format_gperftools_collapsed = {
    .name = "gperftools-collapsed",
    .summary = "gperftools: pprof --collapsed",
    .probe = probe_gperftools,
    .is_folded = true,
    .starts_record = starts_record,
    .parse = parse_gperftools,
};
