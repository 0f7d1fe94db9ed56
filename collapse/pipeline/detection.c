#include "collapse/pipeline/detection.h"

#include "collapse/formats/table.h"
#include "collapse/pipeline/reading.h"
#include "collapse/syntax/noise.h"

#include <inttypes.h>
#include <sys/stat.h>

/* Detection looks at a longer and longer head until it is certain of a profile. It accepts a weaker match, such as a
 * stack dump, only once the head has reached PATIENT_HEAD_SIZE or the end of the input. The reader is then given
 * PLAN_SAMPLE_SIZE more bytes to make its plan from. */
enum { FIRST_HEAD_SIZE = 16 << 10, HEAD_GROWTH = 8, PATIENT_HEAD_SIZE = 1 << 20, PLAN_SAMPLE_SIZE = 48 << 10 };

static struct head peek_head(struct source *source, size_t size)
{
    /* Peeking may give more than was asked for. The head is cut to size, so that a pipe is judged on the same bytes as
     * a file. */
    struct slice peeked = source_peek(source, size + 1);
    struct head head = {slice_first(peeked, size), SLICE(""), peeked.size <= size};
    if (head.is_whole)
        head.text = head.bytes;
    else
        slice_cut_last(head.bytes, "\n", &head.text, NULL);
    return head;
}

static enum match match_of(const struct format *format, const struct head *head)
{
    return format->probe ? format->probe(head) : probe_for_line(head, format->is_telling);
}

/* Returns how many of the head's lines this format can read. It finds out by running the reader and discarding the
 * stacks. */
static uint64_t lines_explained(const struct format *format, const struct head *head)
{
    if (format->refusal)
        return 1;
    const struct read_options options = {.is_trial = true, .no_demangle = true};
    struct source text = {.name = "", .ended = true};
    struct diag diag = {0};
    struct collector collector;
    buffer_add(&text.ahead, head->text);
    collector_init(&collector, &options, true);
    struct input input = {&collector, {text.name, &diag}, format};
    struct sink *sink = sink_new(&options);
    reading_run(&input, head, &text, sink, false);
    sink_free(sink);
    input_free(&input);
    profile_free(collector_finish(&collector, &diag));
    diag_free(&diag);
    buffer_free(&text.ahead);
    buffer_free(&text.error);
    return input.accounts.line_count - MIN(input.accounts.line_count, input.accounts.findings.unreadable.count);
}

struct verdict {
    const struct format *format;
    enum match match;
    bool wants_more;
};

static bool beats(const struct format *format, enum match match, const struct verdict *best, const struct head *head)
{
    if (!best->format || match != best->match)
        return match > best->match;
    if (format->standing != best->format->standing)
        return format->standing < best->format->standing;
    return !(format->is_folded && best->format->is_folded) &&
           lines_explained(format, head) > lines_explained(best->format, head);
}

/* Nearly all binary files hold the byte 1, and text does not. A zero byte would prove less: logs can start with many.
 */
static bool looks_binary(const struct head *head)
{
    return slice_find_byte(head->bytes, '\1');
}

static struct verdict weigh(const struct head *head)
{
    struct verdict best = {.match = MATCH_MORE};
    for (const struct format *const *entry = formats; *entry; entry++) {
        enum match match = match_of(*entry, head);
        if (match == MATCH_CERTAIN && format_is_structured(entry))
            return (struct verdict){*entry, match};
        best.wants_more |= match == MATCH_MORE;
        if (match >= MATCH_PLAUSIBLE && beats(*entry, match, &best, head))
            best = (struct verdict){*entry, match, best.wants_more};
    }
    if (!best.format)
        best.wants_more |= !looks_binary(head);
    else if (best.match == MATCH_CERTAIN && best.format->standing == STANDING_PROFILE)
        best.wants_more = false;
    else
        best.wants_more |= head->bytes.size < PATIENT_HEAD_SIZE;
    return best;
}

/* Picks the format that the user named, or a variant of it if the head is certainly that: `--format perf` also reads
 * `perf-data`. */
static struct verdict confirm(const struct format *named, const struct head *head)
{
    enum match match = match_of(named, head);
    for (const struct format *const *entry = formats; *entry && match != MATCH_CERTAIN; entry++) {
        struct slice name = slice_of((*entry)->name);
        if (slice_take(&name, named->name) && slice_starts(name, "-") && match_of(*entry, head) == MATCH_CERTAIN)
            return (struct verdict){*entry, MATCH_CERTAIN};
    }
    return (struct verdict){named, MATCH_CERTAIN, match == MATCH_MORE};
}

static struct detection find_format(struct source *source, const struct format *named)
{
    for (size_t size = FIRST_HEAD_SIZE;; size = MIN(size * HEAD_GROWTH, (size_t)MAX_RECORD_SIZE + 1)) {
        struct head head = peek_head(source, size);
        struct verdict verdict = named ? confirm(named, &head) : weigh(&head);
        /* The data may have begun at the very end of the head, and the reader needs a fair sample of it. */
        if (!verdict.wants_more || head.is_whole || size > MAX_RECORD_SIZE)
            return (struct detection){verdict.format, peek_head(source, size + PLAN_SAMPLE_SIZE),
                                      verdict.match != MATCH_CERTAIN};
    }
}

static void refuse_unknown(const struct source *source, const struct head *head, struct diag *diag)
{
    struct slice rest = head->bytes;
    slice_take_while(&rest, is_space);
    if (!head->text.size && !head->is_whole)
        diag_fail(diag, "%s: unknown format, or line 1 is longer than the limit of %d MiB", source->name,
                  MAX_RECORD_SIZE >> 20);
    struct slice first = slice_first(slice_take_line(&rest), 60);
    diag_fail(diag, "%s: unknown format (name one with --format); it starts: %.*s", source->name, SLICE_ARG(first));
}

/* Looks for damage done by editors and browsers, and returns a message about it, or NULL. A reader would take these
 * characters for part of a name, and silently make a wrong graph. */
static const char *find_damage(const struct head *head)
{
    struct slice text = slice_trim(slice_first(head->bytes, FIRST_HEAD_SIZE));
    if (slice_find_byte(text, 0) || is_one_of(slice_at(text, 0), "{<"))
        return NULL;
    if (!slice_find_byte(text, '\n') && slice_find_byte(text, '\r') && !slice_starts(text, "[{"))
        return "the lines end in carriage returns alone; convert them with tr '\\r' '\\n'";
    if (slice_holds(text, "\n\xc2\xa0") || slice_holds(text, "\xc2\xa0\xc2\xa0") || slice_holds(text, "\xc2\xa0 "))
        return "the lines are laid out with no-break spaces, as in text copied from a web page";
    return NULL;
}

/* Fails, and returns true, if the head has a profile's lines behind a log's prefix, such as a timestamp. Removing the
 * prefix is left to the user, because logs differ in where it ends and may mix the lines of several programs. */
static bool refuse_prefixed(const struct source *source, const struct detection *found, struct diag *diag)
{
    bool is_profile = found->format && !found->is_guess && found->format->standing == STANDING_PROFILE;
    struct slice text = slice_first(found->head.text, is_profile ? FIRST_HEAD_SIZE : SIZE_MAX);
    for (uint64_t number = 1; text.size; number++) {
        struct slice line = slice_take_line(&text), prefix = slice_first(line, log_prefix_size(line));
        for (const struct format *const *entry = formats; prefix.size && *entry; entry++) {
            bool could_win = !found->format || found->is_guess || *entry == found->format ||
                             (*entry)->standing < found->format->standing;
            if (could_win && (*entry)->is_telling && (*entry)->is_telling(slice_from(line, prefix.size)))
                return !diag_fail(diag,
                                  "%s: line %" PRIu64 " is in the %s format, but behind a log's prefix, '%.*s'; remove "
                                  "that from each line, as with cut -c %zu-",
                                  source->name, number, (*entry)->name, SLICE_ARG(prefix), prefix.size + 1);
        }
    }
    return false;
}

/* Instruments saves a recording as a folder, which has no head to judge. */
static bool refuse_trace_folder(const char *path, struct diag *diag)
{
    struct stat status;
    if ((!slice_ends(slice_of(path), ".trace") && !slice_ends(slice_of(path), ".trace/")) || stat(path, &status) != 0 ||
        !S_ISDIR(status.st_mode))
        return false;
    return !diag_fail(diag,
                      "%s: this folder is a recording by Instruments; convert it with `xctrace export --input FOLDER "
                      "--xpath '//table[@schema=\"time-profile\"]'`, and pass the output",
                      path);
}

struct detection detect_format(struct source **source, const struct read_options *options, struct diag *diag)
{
    const struct detection none = {0};
    if (refuse_trace_folder((*source)->name, diag))
        return none;
    struct detection found = find_format(*source, options->format);
    const struct format *format = found.format;
    if (format && format->convert && format->probe(&found.head)) {
        if (!format->convert(source, &format, options, diag))
            return none;
        found = find_format(*source, format);
    }
    const struct head *head = &found.head;
    if (!source_check(*source, diag) || (head->is_whole && (!head->bytes.size || slice_all(head->bytes, is_space))))
        return none;
    const char *refusal = found.format && found.format->refusal ? found.format->refusal : find_damage(head);
    if (refusal) {
        diag_fail(diag, "%s: %s", (*source)->name, refusal);
        return none;
    }
    if (!options->format && refuse_prefixed(*source, &found, diag))
        return none;
    if (!found.format)
        refuse_unknown(*source, head, diag);
    return found;
}
