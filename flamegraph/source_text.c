#include "flamegraph/source_text.h"

#include "core/map.h"
#include "profile/paths.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Together these keep the text under 1.2 MB, before it is compressed. */
enum { MOST_HOT_LINES = 1000, CONTEXT_LINES = 3, MOST_LINE_BYTES = 160 };
enum { MOST_FILE_BYTES = 16 << 20, MOST_LISTED_FILES = 20 };

/* A function is hot if its own weight is this much of some metric. */
#define LEAST_HOT_SHARE 0.001

struct hot_line {
    name_id file;
    uint32_t number;
    double share;
    struct slice path;
};

typedef VEC(struct hot_line) hot_line_list;

/* What became of a file. */
enum outcome { INCLUDED, NEWER, MISSING, NOT_SOURCE, TOO_SHORT, OUTCOME_COUNT };

static bool went_in(enum outcome outcome)
{
    return outcome == INCLUDED || outcome == NEWER;
}

static const char *const outcome_notes[OUTCOME_COUNT] = {
    [INCLUDED] = "put lines of these files into the graph",
    [NEWER] = "put in lines of these files, which are newer than the recording and may not be what ran",
    [MISSING] = "could not find or read",
    [NOT_SOURCE] = "left out what does not look like a source file",
    [TOO_SHORT] = "left out these files, which end before a line that ran",
};

/* Returns a node's self weight as a share of the total, in the column where that share is largest. */
static double self_share(const struct tree *tree, node_id node)
{
    double share = 0;
    for (size_t column = 0; column < tree->columns.count; column++) {
        weight_t self = tree_self(tree, node, column);
        if (self)
            share = MAX(share, (double)self / (double)tree_total(tree, column));
    }
    return share;
}

/* A chart's gap has no frame, and its weight is its parent's. */
static struct frame running_frame(const struct profile *profile, node_id node)
{
    const struct node *nodes = profile->tree->nodes.items;
    return frames_get(&profile->frames, nodes[node].frame ? nodes[node].frame : nodes[nodes[node].parent].frame);
}

static name_id function_of(struct frame frame)
{
    return frame.function ? frame.function : frame.name;
}

static int compare_places(const void *left, const void *right)
{
    const struct hot_line *a = left, *b = right;
    return a->file != b->file ? slice_compare(a->path, b->path) : ORDER(a->number, b->number);
}

static int compare_heat(const void *left, const void *right)
{
    const struct hot_line *a = left, *b = right;
    return a->share != b->share ? ORDER(b->share, a->share) : compare_places(a, b);
}

/* The heaviest lines of the hot functions, in order of file and number. */
static hot_line_list find_hot_lines(const struct profile *profile)
{
    const struct tree *tree = profile->tree;
    double *function_shares = NEW_ARRAY(double, names_count(profile->names));
    for (node_id node = 1; node < tree->nodes.count; node++) {
        if (!tree_has_self(tree, node))
            continue;
        struct frame frame = running_frame(profile, node);
        function_shares[function_of(frame)] += self_share(tree, node);
    }
    hot_line_list lines = {0};
    struct map places = {0};
    for (node_id node = 1; node < tree->nodes.count; node++) {
        if (!tree_has_self(tree, node))
            continue;
        struct frame frame = running_frame(profile, node);
        if (!frame.file || !frame.line || function_shares[function_of(frame)] < LEAST_HOT_SHARE)
            continue;
        uint64_t key = (uint64_t)frame.file << 32 | frame.line;
        size_t place = map_get(&places, key);
        if (!place || place > lines.count) {
            VEC_NEXT(lines) = (struct hot_line){frame.file, frame.line, 0, paths_full_file(profile, frame.file)};
            place = lines.count;
            map_put(&places, key, (uint32_t)place);
        }
        lines.items[place - 1].share += self_share(tree, node);
    }
    map_free(&places);
    free(function_shares);
    VEC_SORT(lines, compare_heat);
    lines.count = MIN(lines.count, MOST_HOT_LINES);
    VEC_SORT(lines, compare_places);
    return lines;
}

/* A profile may name any file, such as a key or a password file, so only programming languages' endings pass. */
static bool has_source_name(const char *path)
{
    static const char *const endings[] = {
        "adb",  "ads",  "asm", "c",     "c++", "cc",    "cjs", "clj", "cpp",  "cr",  "cs", "cu",  "cuh",    "cxx",
        "d",    "dart", "erl", "ex",    "exs", "f",     "f03", "f08", "f90",  "f95", "fs", "go",  "groovy", "h",
        "h++",  "hh",   "hpp", "hs",    "hxx", "inc",   "inl", "ipp", "java", "jl",  "js", "jsx", "kt",     "l",
        "lisp", "lua",  "m",   "mjs",   "ml",  "mm",    "nim", "pas", "php",  "pl",  "pm", "py",  "pyx",    "r",
        "rb",   "rs",   "s",   "scala", "scm", "swift", "tcc", "tcl", "ts",   "tsx", "vb", "y",   "zig"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(endings); i++)
        if (strcasecmp(dot + 1, endings[i]) == 0)
            return true;
    return false;
}

static bool is_plausible_file(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size <= MOST_FILE_BYTES;
}

static enum outcome read_text(const char *path, time_t recorded_at, struct buffer *text)
{
    /* Merely opening a device can have effects, so the file is checked before it is opened. It is checked again
     * afterwards, in case it was replaced in between. */
    struct stat status;
    if (stat(path, &status) || !has_source_name(path) || !is_plausible_file(&status))
        return NOT_SOURCE;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return MISSING;
    if (fstat(fd, &status) || !is_plausible_file(&status)) {
        close(fd);
        return NOT_SOURCE;
    }
    size_t size = (size_t)status.st_size;
    ssize_t got = 0;
    while (text->size < size && (got = read(fd, buffer_room(text, size - text->size), size - text->size)) > 0)
        text->size += (size_t)got;
    close(fd);
    if (got < 0)
        return MISSING;
    if (slice_find_byte(buffer_slice(text), '\0'))
        return NOT_SOURCE;
    return recorded_at && status.st_mtime > recorded_at ? NEWER : INCLUDED;
}

/* A link is judged by the file that it leads to. */
static enum outcome read_source(struct slice path, time_t recorded_at, struct buffer *text)
{
    slice_take(&path, "file://");
    char *real = realpath(path.data, NULL);
    enum outcome outcome = real ? read_text(real, recorded_at, text) : MISSING;
    free(real);
    return outcome;
}

static bool is_indented(struct slice line)
{
    return slice_indent(line) > 0;
}

/* Marks a hot line, and up to CONTEXT_LINES on each side of it. The context stops at a line that is empty or not
 * indented, so that it seldom shows a neighbouring function, which a filter may have removed. Going up, an unindented
 * line is kept, since it is this function's heading. Going down, only a closing brace is. */
static void mark_with_context(const struct slice *lines, size_t count, size_t hot, bool *is_kept)
{
    is_kept[hot] = true;
    for (size_t at = hot; at && hot - at < CONTEXT_LINES && is_indented(lines[at]) && lines[at - 1].size; at--)
        is_kept[at - 1] = true;
    for (size_t at = hot + 1; at < count && at - hot <= CONTEXT_LINES; at++) {
        is_kept[at] |= is_indented(lines[at]) || slice_is(lines[at], "}");
        if (!is_indented(lines[at]))
            break;
    }
}

static name_id intern_line(struct names *names, struct slice line)
{
    size_t size = MIN(line.size, MOST_LINE_BYTES);
    while (size && (slice_at(line, size) & 0xC0) == 0x80) /* not in the middle of a character */
        size--;
    struct buffer cut = {0};
    buffer_add(&cut, slice_first(line, size));
    if (size < line.size)
        buffer_add_text(&cut, "\xE2\x80\xA6");
    name_id text = cut.size ? names_intern(names, buffer_slice(&cut)) : NO_NAME;
    buffer_free(&cut);
    return text;
}

/* Adds the hot lines of one file, which are in order, and their context to the profile. Returns false, and adds
 * nothing, if the text ends before the last hot line. */
static bool keep_lines(struct profile *profile, struct slice text, const struct hot_line *hot, size_t hot_count,
                       bool is_newer)
{
    size_t last = hot[hot_count - 1].number;
    VEC(struct slice) lines = {0};
    slice_take(&text, "\xEF\xBB\xBF");
    while (text.size && lines.count < last + CONTEXT_LINES)
        VEC_NEXT(lines) = slice_take_line(&text);
    bool has_lines = lines.items && lines.count >= last;
    bool *is_kept = NEW_ARRAY(bool, lines.count + 1);
    for (size_t i = 0; has_lines && i < hot_count; i++)
        mark_with_context(lines.items, lines.count, hot[i].number - 1, is_kept);
    for (size_t at = 0; at < lines.count; at++)
        if (is_kept[at])
            VEC_NEXT(profile->source) = (struct source_line){hot->file, (uint32_t)at + 1,
                                                             intern_line(profile->names, lines.items[at]), is_newer};
    free(is_kept);
    free(lines.items);
    return has_lines;
}

time_t source_text_recording_time(const string_list *inputs)
{
    time_t latest = 0;
    VEC_EACH(path, *inputs) {
        struct stat status;
        if (strcmp(*path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(*path, &status))
            return 0;
        if (!S_ISREG(status.st_mode))
            return 0;
        latest = MAX(latest, status.st_mtime);
    }
    return latest;
}

void source_text_attach(struct profile *profile, time_t recorded_at, struct diag *diag)
{
    hot_line_list hot = find_hot_lines(profile);
    if (!hot.count)
        diag_note(diag, "--source has no effect, since the profile gives no file and line for its hot functions");
    struct buffer lists[OUTCOME_COUNT] = {0}, text = {0};
    size_t counts[OUTCOME_COUNT] = {0};
    for (size_t first = 0, end = 0; first < hot.count; first = end) {
        while (end < hot.count && hot.items[end].file == hot.items[first].file)
            end++;
        text.size = 0;
        enum outcome outcome = read_source(hot.items[first].path, recorded_at, &text);
        if (went_in(outcome) &&
            !keep_lines(profile, buffer_slice(&text), hot.items + first, end - first, outcome == NEWER))
            outcome = TOO_SHORT;
        /* Whoever shares the graph must be able to see every file that is in it. */
        if (++counts[outcome] <= MOST_LISTED_FILES || went_in(outcome))
            buffer_add_listed(&lists[outcome], hot.items[first].path);
    }
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (counts[outcome] > MOST_LISTED_FILES && !went_in(outcome))
            buffer_printf(&lists[outcome], " and %zu more", counts[outcome] - MOST_LISTED_FILES);
        if (counts[outcome])
            diag_note(diag, "--source %s: %s", outcome_notes[outcome], buffer_string(&lists[outcome]));
        buffer_free(&lists[outcome]);
    }
    buffer_free(&text);
    free(hot.items);
}
