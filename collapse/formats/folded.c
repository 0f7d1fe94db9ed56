/* Folded text, as stackcollapse, async-profiler, py-spy and many others write it:
 *
 *     main;parse;read 60
 *     main;parse;read 60 75       (a differential, if every line has two numbers)
 */
#include "collapse/reader.h"
#include "collapse/syntax/noise.h"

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

/* Whether a line ends in two weights, as in `f 5 7`. When a name itself ends in a number, our own output shows that
 * with two blanks before the weight and only one before the number. Such a line has one weight. */
static bool has_two_weights(struct slice line)
{
    struct slice rest = line;
    struct decimal weight;
    if (!drop_weight(&rest, &weight))
        return false;
    size_t name_end = rest.size;
    if (!drop_weight(&rest, &weight))
        return false;
    return !slice_starts(slice_from(line, name_end), "  ") || slice_starts(slice_from(line, rest.size), "  ");
}

static bool is_comment(struct slice line)
{
    return !line.size || slice_starts(line, "# ") || slice_is(line, "#");
}

/* Whether the text before a number is a shell prompt, a line of a log or a frame of an exception, and not a stack. */
static bool is_stray(struct slice stack)
{
    return !slice_find_byte(stack, ';') &&
           (slice_starts(stack, "$ ") || log_prefix_size(stack) || noise_is_trace_frame(stack));
}

static bool split_stack_line(struct slice *line, struct decimal *weight)
{
    return drop_weight(line, weight) && !is_stray(*line);
}

/* A telling line has frames joined by semicolons, then a blank and a number. Prose differs in having a blank after its
 * semicolons. A table that is delimited by semicolons has no blank before its last number. */
static bool is_telling(struct slice line)
{
    struct decimal weight;
    struct slice root, rest;
    return drop_weight(&line, &weight) && slice_cut(line, ";", &root, &rest) && root.size && !slice_indent(root) &&
           !slice_indent(rest) && !noise_is_prose(root) && !is_comment(root) && !slice_find_byte(root, '\x1b');
}

/* Whether the text before a line's last number looks more like a table's row than like a stack. */
static bool is_table_row(struct slice stack)
{
    bool has_columns = slice_find_byte(stack, '\t') || slice_holds(slice_trim_left(stack), "  ");
    return is_one_of(slice_last(stack), ",|") || (has_columns && !slice_find_byte(stack, ';')) ||
           (slice_last(stack) == ';' && slice_holds(stack, "; "));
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
    size_t readable, unreadable, with_callers, with_two_numbers, indented, table_rows, prose;
    size_t from_goexit, to_goexit, with_address;
    bool has_trace;
};

static struct census take_census(const struct head *head)
{
    struct census census = {0};
    /* A program's output of any length may come first. If much does, the census starts at the first telling line. */
    struct slice text = probe_find(head, is_telling), line;
    struct decimal weight;
    bool is_far = text.size && text.data - head->text.data > 4 << 10;
    text = is_far ? text : head->text;
    census.unreadable = is_far ? 8 : 0; /* so that one or two lines that happen to fit do not decide */
    for (size_t budget = PROBE_LINES; probe_line(&text, &line, &budget);) {
        bool has_two = has_two_weights(line);
        if (is_comment(line) || noise_is_trace_frame(line) ||
            (!is_digit(slice_last(line)) && noise_names_exception(line))) {
            budget++;
            census.has_trace |= !is_comment(line);
        } else if (split_stack_line(&line, &weight)) {
            census.table_rows += is_table_row(line);
            census.prose += noise_is_prose(line);
            census.readable++;
            census.indented += is_blank(slice_at(line, 0));
            census.with_callers += slice_find_byte(line, ';') != NULL;
            census.from_goexit += slice_starts(line, "runtime.goexit;");
            census.to_goexit += slice_ends(line, ";runtime.goexit");
            struct slice after;
            census.with_address += slice_cut(line, "<0000", NULL, &after) &&
                                   slice_take_while(&after, is_hex).size == 12 && slice_starts(after, ">");
            census.with_two_numbers += has_two;
        } else {
            census.unreadable++;
        }
    }
    return census;
}

/* Whether the input looks like another profiler's text that was cut off just after a number. It then has no final
 * newline and no line with callers, and it has words or columns where a name should be. */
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
    if (!census.readable && !census.unreadable && !census.has_trace)
        return head->is_whole ? MATCH_PLAUSIBLE : MATCH_MORE;
    if (!census.readable || census.table_rows * 2 > census.readable || is_cut_from_other_text(head, &census))
        return MATCH_NO;
    bool has_stacks = census.with_callers * 2 >= census.readable - census.prose && census.with_callers;
    if (has_stacks && census.with_callers * 4 >= census.unreadable)
        return !census.unreadable || probe_for_line(head, is_telling) ? MATCH_CERTAIN : MATCH_PLAUSIBLE;
    if (!census.unreadable)
        return census.indented || census.prose * 2 > census.readable ? MATCH_PLAUSIBLE : MATCH_CERTAIN;
    /* A few lines of banner are fine. A few numbers in another kind of text are not. */
    return census.readable >= census.unreadable * 10 ? MATCH_PLAUSIBLE : MATCH_NO;
}

static const struct option_spec specs[] = {
    {"no-diff", NULL, set_flag, 0, "Never take folded text for a differential"},
    {0},
};

static const struct family family = {"Reading folded text", specs, .settings_size = sizeof(bool)};

/* The tag of a stack whose line has only one weight. */
enum { HAS_ONE_WEIGHT = 1 };

struct plan {
    bool has_stacks; /* most lines look like stacks, so a line of prose deserves a note */
    bool may_be_differential, has_line_with_one_weight;
};

/* `f 5 7` is either a differential's line for `f`, or a plain line for a function named `f 5`. It is a differential
 * only if every line has two numbers, which is not known until the end. Until then such stacks are held apart from the
 * profile, with the leaf `f 5` and both weights, and finish() settles them. */
static void *open_input(const struct head *head, struct sink *sink)
{
    struct census census = take_census(head);
    struct plan *plan = NEW(struct plan);
    plan->has_stacks = census.with_callers || census.prose * 2 <= census.readable;
    /* A last line that was cut off must not hide that all the others have two numbers. */
    size_t spared = head->is_whole && slice_last(head->text) != '\n' && census.readable > 2;
    const bool *no_diff = family_settings(sink->options, &family);
    plan->may_be_differential = census.readable && census.with_two_numbers + spared >= census.readable && !*no_diff;
    if (plan->may_be_differential)
        sink_hold_stacks(sink);
    return plan;
}

static void review(void *opaque, struct sink *sink, struct emitted *stacks, size_t count)
{
    struct plan *plan = opaque;
    for (size_t i = 0; i < count && plan->may_be_differential; i++)
        plan->has_line_with_one_weight |= stacks[i].tag == HAS_ONE_WEIGHT;
}

static name_id without_number(struct sink *sink, name_id name)
{
    struct slice text = sink_text(sink, name);
    struct decimal weight;
    drop_weight(&text, &weight);
    return sink_name(sink, text.size ? text : SLICE(NO_STACK));
}

static void finish(void *opaque, struct sink *sink)
{
    const struct plan *plan = opaque;
    bool is_differential = !plan->has_line_with_one_weight;
    if (!plan->may_be_differential)
        return;
    if (sink->options->flame_chart)
        sink_fail(sink, "a differential cannot be a flame chart; if names merely end in a number, use --no-diff");
    else if (is_differential)
        sink_note(sink, "every line ends in two numbers, so it was read as a differential; if names merely end in a "
                        "number, use --no-diff");
    sink_release_stacks(sink, is_differential, is_differential ? without_number : NULL);
}

static bool starts_record(const void *plan, struct slice previous, struct slice line)
{
    return true;
}

enum dialect { PLAIN, LEAF_FIRST, GPERFTOOLS };

static struct slice bare_name(struct slice name, enum dialect dialect)
{
    if (dialect == GPERFTOOLS) {
        slice_drop_suffix(&name, "[inline]");
        drop_address(&name);
    }
    return name;
}

/* Gives a note if a line with no callers reads like a sentence. The line is still kept, since a thread or an event can
 * have such a name. */
static void note_doubts(struct sink *sink, struct slice stack)
{
    const struct plan *plan = sink->plan;
    if (plan && plan->has_stacks && noise_is_prose(stack) && !slice_starts(stack, "["))
        sink_note(sink, "'%.*s' was read as a stack, since a number follows it; remove the line if it is a message",
                  SLICE_ARG(stack));
}

struct reader {
    struct sink *sink;
    enum dialect dialect;
    struct slice previous;
    VEC(size_t) ends; /* the offset past each frame of the previous stack and its semicolon */
};

/* Makes the sink's stack that of a line. In sorted input most of a line is the same as the line before, so only the
 * frames that differ are looked up. */
static inline void push_stack(struct reader *reader, struct slice stack)
{
    struct sink *sink = reader->sink;
    bool drops_root = sink->options->no_comm && reader->dialect == PLAIN;
    size_t same = slice_common_prefix(reader->previous, stack);
    while (reader->ends.count && VEC_LAST(reader->ends) > same)
        reader->ends.count--;
    sink_truncate(sink, reader->ends.count - (reader->ends.count && drops_root));
    size_t at = reader->ends.count ? VEC_LAST(reader->ends) : 0;
    struct slice names[MOST_FOUND_TOGETHER];
    size_t count = 0;
    while (stack.size && at <= stack.size && reader->ends.count <= MAX_DEPTH) {
        if (count == COUNT_OF(names)) {
            sink_push_texts(sink, names, count);
            count = 0;
        }
        struct slice rest = slice_from(stack, at), name = slice_take_until(&rest, ';');
        if (reader->ends.count || !drops_root)
            names[count++] = bare_name(name, reader->dialect);
        VEC_NEXT(reader->ends) = at += name.size + 1;
    }
    sink_push_texts(sink, names, count);
    if (reader->dialect == LEAF_FIRST)
        sink_reverse(sink, 0);
    else
        reader->previous = stack;
}

/* Checks a line whose root differs from that of the line before. Returns false if the line is not a stack. */
static bool check_root(struct sink *sink, struct slice stack)
{
    bool has_callers = slice_find_byte(stack, ';');
    if (has_callers && log_prefix_size(stack) && !sink->options->format)
        sink_fail(sink, "this line has a log's prefix; remove that, or keep it in the name with --format folded");
    if (has_callers)
        return true;
    sink_pass_over(sink); /* another format's line can end in a number too */
    if (is_stray(stack))
        return false;
    note_doubts(sink, stack);
    return true;
}

/* Fails if leaf-first and root-first stacks are mixed. fgprof's stacks end in runtime.goexit, unless it cut them short,
 * and nobody else's do. */
static void check_direction(const struct reader *reader, struct slice stack)
{
    enum { FGPROF_MAX_DEPTH = 32 };
    bool is_leaf_first = slice_ends(stack, ";runtime.goexit") && !slice_starts(stack, "runtime.goexit;");
    bool fits =
        reader->dialect == LEAF_FIRST ? is_leaf_first || reader->ends.count >= FGPROF_MAX_DEPTH : !is_leaf_first;
    if (!fits && !reader->sink->options->format)
        sink_fail(reader->sink, "some stacks are leaf first, as fgprof's are, and some are not; name the format with "
                                "--format fgprof or --format folded");
}

static void parse_dialect(struct sink *sink, enum dialect dialect)
{
    struct reader reader = {sink, dialect, SLICE("")};
    const struct plan *plan = sink->plan;
    bool may_be_differential = plan && plan->may_be_differential;
    for (struct slice line; sink_line(sink, &line);) {
        struct slice stack = line;
        struct decimal weight, before = {0};
        if (is_comment(line))
            continue;
        bool is_readable = drop_weight(&stack, &weight);
        size_t root_size = reader.ends.count > 1 && reader.previous.size ? reader.ends.items[0] : 0;
        bool has_same_root =
            root_size && slice_equal(slice_first(stack, root_size), slice_first(reader.previous, root_size));
        if (!is_readable || (!has_same_root && !check_root(sink, stack))) {
            sink_unreadable(sink);
            continue;
        }
        bool has_before = may_be_differential && has_two_weights(line);
        if (may_be_differential && !has_before && sink_line_is_cut(sink)) {
            sink_note(sink, "its last line has one weight and no newline, so it was taken as cut off");
            sink_cut_off(sink);
            continue;
        }
        /* ` 5 7` may be a differential's line with an empty stack. Only its leading blank shows that, so the blank
         * stays. */
        if (!may_be_differential || !slice_all(slice_trim_left(stack), is_numeral))
            stack = slice_trim_left(stack);
        slice_drop_suffix(&stack, ";"); /* heaptrack puts a semicolon after the last frame too */
        push_stack(&reader, stack);
        check_direction(&reader, stack);
        has_before = has_before && drop_weight(&stack, &before);
        sink->tag = has_before ? 0 : HAS_ONE_WEIGHT;
        sink_emit_to(sink, AFTER, weight);
        if (has_before)
            sink_emit_to(sink, BEFORE, before);
    }
    free(reader.ends.items);
}

static void parse(const void *plan, struct sink *sink)
{
    parse_dialect(sink, PLAIN);
}

const struct format format_folded = {
    .name = "folded",
    .summary = "Folded stacks, also with two columns",
    .aliases = "collapsed",
    .is_telling = is_telling,
    .probe = probe,
    .open = open_input,
    .is_folded = true,
    .starts_record = starts_record,
    .parse = parse,
    .review = review,
    .finish = finish,
    .family = &family,
};

/* Every goroutine's root is runtime.goexit. So stacks that end with it are leaf first, as fgprof writes them. */
static enum match probe_fgprof(const struct head *head)
{
    if (!slice_holds(head->text, ";runtime.goexit "))
        return MATCH_NO;
    struct census census = take_census(head);
    return census.to_goexit && !census.from_goexit ? probe(head) : MATCH_NO;
}

static void *open_fgprof(const struct head *head, struct sink *sink)
{
    sink_note(
        sink,
        "these are fgprof's stacks, leaf first, so they were turned over (--format folded takes them as written)");
    return NULL;
}

static void parse_fgprof(const void *plan, struct sink *sink)
{
    parse_dialect(sink, LEAF_FIRST);
}

const struct format format_fgprof = {
    .name = "fgprof",
    .summary = "fgprof's folded output, which is leaf first",
    .is_telling = is_telling,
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

static void parse_gperftools(const void *plan, struct sink *sink)
{
    parse_dialect(sink, GPERFTOOLS);
}

const struct format format_gperftools_collapsed = {
    .name = "gperftools-collapsed",
    .summary = "gperftools: pprof --collapsed",
    .is_telling = is_telling,
    .probe = probe_gperftools,
    .is_folded = true,
    .starts_record = starts_record,
    .parse = parse_gperftools,
};
