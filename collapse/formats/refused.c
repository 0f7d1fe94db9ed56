/* Files that we recognise but cannot read. Recognising them lets us say what to do instead, and keeps their lines from
 * passing for folded text. */
#include "collapse/reader.h"
#include "collapse/syntax/prefixes.h"

static enum match certain_if(bool is_match)
{
    return is_match ? MATCH_CERTAIN : MATCH_NO;
}

/* `v 10400 3` gives the versions of heaptrack and of its file. The next line has the program, or its command line. */
static enum match probe_heaptrack(const struct head *head)
{
    struct slice text = head->text, line = slice_trim_right(slice_take_line(&text));
    return certain_if(slice_take(&line, "v ") && slice_take_while(&line, is_hex).size &&
                      slice_all(slice_trim_left(line), is_hex) &&
                      (slice_starts(text, "X ") || slice_starts(text, "x ")));
}

const struct format format_heaptrack = {
    .name = "heaptrack",
    .probe = probe_heaptrack,
    .refusal = "this is a heaptrack recording; convert it with `heaptrack_print -f FILE --flamegraph-cost-type peak "
               "-F out.folded`, and pass out.folded",
};

#define RECORD_AN_XTREE                                                                                                \
    "record with `valgrind --xtree-memory=full PROGRAM` instead, and pass xtmemory.kcg.PID with --metric totB"

static enum match probe_massif(const struct head *head)
{
    return certain_if(slice_starts(head->text, "desc: ") && slice_holds(head->text, "\ntime_unit: "));
}

const struct format format_massif = {
    .name = "massif",
    .probe = probe_massif,
    .refusal = "this is the output of Valgrind's massif, which is not read; view it with `ms_print FILE`, "
               "or " RECORD_AN_XTREE,
};

/* Whether the head is a JSON object whose first key is this one, with its quotes. */
static bool opens_with_key(const struct head *head, const char *key)
{
    struct slice text = head->bytes;
    slice_take_while(&text, is_space);
    if (!slice_take(&text, "{"))
        return false;
    slice_take_while(&text, is_space);
    return slice_starts(text, key);
}

static enum match probe_dhat(const struct head *head)
{
    return certain_if(opens_with_key(head, "\"dhatFileVersion\""));
}

const struct format format_dhat = {
    .name = "dhat",
    .probe = probe_dhat,
    .refusal = "this is the output of DHAT, which is not read; view it with Valgrind's dh_view.html, "
               "or " RECORD_AN_XTREE,
};

/* A long list of libraries may come before the keys that give the profile away. */
static enum match probe_firefox(const struct head *head)
{
    enum { LONGEST_PREAMBLE = 1 << 20 };
    if (!opens_with_key(head, "\"meta\"") && !opens_with_key(head, "\"libs\""))
        return MATCH_NO;
    if (slice_holds(head->bytes, "\"preprocessedProfileVersion\"") || slice_holds(head->bytes, "\"stackwalk\"") ||
        slice_holds(head->bytes, "\"stackTable\""))
        return MATCH_CERTAIN;
    return head->is_whole || head->bytes.size >= LONGEST_PREAMBLE ? MATCH_NO : MATCH_MORE;
}

const struct format format_firefox = {
    .name = "firefox",
    .probe = probe_firefox,
    .refusal = "this is a profile for the Firefox Profiler, which is not read; if it was made from a perf.data, pass "
               "that file",
};

static enum match probe_xperf(const struct head *head)
{
    struct slice text = head->text;
    return certain_if(slice_is(slice_trim(slice_take_line(&text)), "BeginHeader") && slice_holds(text, "TimeStamp,"));
}

const struct format format_xperf = {
    .name = "xperf",
    .probe = probe_xperf,
    .refusal = "this is xperf's dump of a Windows trace; convert the trace with `EtwToPprof -p PROGRAM.exe -o "
               "out.pb.gz FILE.etl`, and pass out.pb.gz",
};

/* gperftools' CPU profile opens with the words 0 and 3, of either size and byte order. */
static bool is_gperftools_binary(struct slice bytes)
{
    for (size_t word = 4; word <= 8; word += 4) {
        size_t threes = 0, zeros = 0;
        for (size_t at = 0; at < 2 * word && bytes.size >= 5 * word; at++) {
            threes += bytes.data[at] == 3 && (at == word || at == 2 * word - 1);
            zeros += !bytes.data[at];
        }
        if (threes == 1 && zeros == 2 * word - 1)
            return true;
    }
    return false;
}

static bool is_gperftools_header(struct slice line)
{
    static const char *const starts[] = {"--- heapz", "--- contentionz", "--- threadz", NULL};
    bool is_heap = slice_starts(line, "heap profile:") && slice_holds(line, "@") && !slice_holds(line, "@ heap/");
    return is_heap || starts_with_any(line, starts) || slice_is(line, "--- symbol");
}

static enum match probe_gperftools(const struct head *head)
{
    struct slice text = head->text;
    return certain_if(is_gperftools_header(slice_take_line(&text)) || is_gperftools_binary(head->bytes));
}

const struct format format_gperftools_addresses = {
    .name = "gperftools-addresses",
    .probe = probe_gperftools,
    .is_telling = is_gperftools_header,
    .refusal =
        "this gperftools profile holds addresses, not names; symbolize it with `pprof --collapsed PROGRAM FILE`, "
        "or `go tool pprof -proto PROGRAM FILE`, and pass the output",
};
