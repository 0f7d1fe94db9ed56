#include "profile/filter.h"

#include "profile/transform.h"

#include <regex.h>

#define FIELD(name) offsetof(struct filter_options, name)

const struct option_spec filter_option_specs[] = {
    {"group-by", "WHAT", set_choice, FIELD(grouping), "What a frame stands for", .choices = grouping_names},
    {"focus", "REGEX", set_pattern, FIELD(focus), "Keep only the stacks with a frame that matches"},
    {"ignore", "REGEX", set_pattern, FIELD(ignore), "Drop the stacks with a frame that matches"},
    {"hide", "REGEX", set_pattern, FIELD(hide), "Remove the frames that match, and keep their weight"},
    {"base", "NAME", set_list, FIELD(base), "Start each stack at this function, and drop those without it"},
    {"skip-after", "NAME", set_list, FIELD(skip_after), "Start each stack at this function, and keep those without it"},
    {"merge-recursion", NULL, set_flag, FIELD(merge_recursion), "Merge a frame into a caller of the same name"},
    {"max-depth", "N", set_count, FIELD(max_depth), "Cut stacks after this many frames", .least = 1, .most = MAX_DEPTH},
    {"strip-hex", NULL, set_flag, FIELD(strip_hex), "Replace each 0x1234 in a name with 0x..."},
    {"reverse", NULL, set_flag, FIELD(reverse), "Turn stacks over, to merge them from the leaf end", .classic = true},
    {"normalize", NULL, set_flag, FIELD(normalize), "Scale a differential's first profile to the total of its second"},
    {0},
};

void filter_options_free(struct filter_options *options)
{
    free(options->focus.items);
    free(options->ignore.items);
    free(options->hide.items);
    free(options->base.items);
    free(options->skip_after.items);
}

/* What the options say about a name. FOCUSED, IGNORED and BASED also pass to every stack that holds the name. RESTARTS
 * means that a stack starts again at this name, as --base and --skip-after ask. */
enum mark { FOCUSED = 1, IGNORED = 2, BASED = 4, RESTARTS = 8, HIDDEN = 16 };

struct filter {
    const struct filter_options *options;
    const struct frames *frames;
    struct verdict {
        frame_id frame;
        unsigned marks;
    } * verdicts;   /* by frame */
    uint8_t *marks; /* by name */
    size_t name_count;
    unsigned required; /* a stack is kept only if it has exactly these marks */
};

/* Tries the name as it is, such as `read_[k]`, and then as a graph shows it, such as `read`. */
static bool matches(const regex_t *regex, struct slice name, struct buffer *scratch)
{
    if (regexec(regex, name.data, 0, NULL, 0) == 0)
        return true;
    if (!frame_drop_mark(&name))
        return false;
    buffer_set(scratch, name);
    return regexec(regex, buffer_string(scratch), 0, NULL, 0) == 0;
}

bool *filter_match(const struct profile *profile, const char *pattern)
{
    bool *hits = NEW_ARRAY(bool, names_count(profile->names));
    struct buffer scratch = {0};
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        out_of_memory();
    bool is_literal = !strpbrk(pattern, "\\^$.[]|()*+?{}"); /* most patterns are, and strstr() is far faster */
    for (name_id name = 1; name < names_count(profile->names); name++) {
        struct slice text = profile_text(profile, name);
        hits[name] = frames_get(&profile->frames, name).name == name &&
                     (is_literal ? strstr(text.data, pattern) != NULL : matches(&regex, text, &scratch));
    }
    regfree(&regex);
    buffer_free(&scratch);
    return hits;
}

static void mark_matches(struct filter *filter, const struct profile *profile, const string_list *patterns,
                         enum mark mark)
{
    VEC_EACH(pattern, *patterns) {
        bool *hits = filter_match(profile, *pattern);
        for (name_id name = 1; name < filter->name_count; name++)
            filter->marks[name] |= hits[name] ? mark : 0;
        free(hits);
    }
}

static void mark_names(struct filter *filter, const string_list *texts, unsigned marks)
{
    struct buffer marked = {0};
    VEC_EACH(text, *texts) {
        for (enum frame_kind kind = 0; kind < KIND_COUNT; kind++) {
            buffer_set(&marked, slice_of(*text));
            buffer_add(&marked, frame_mark(kind));
            filter->marks[names_find(filter->frames->names, buffer_slice(&marked))] |= marks;
        }
    }
    buffer_free(&marked);
}

static name_id without_hex(struct names *names, name_id name, struct buffer *scratch)
{
    struct slice rest = names_text(names, name), before;
    for (scratch->size = 0; slice_cut(rest, "0x", &before, &rest);) {
        buffer_add(scratch, before);
        buffer_add_text(scratch, slice_take_while(&rest, is_hex).size ? "0x..." : "0x");
    }
    if (!scratch->size)
        return name;
    buffer_add(scratch, rest);
    return names_intern(names, buffer_slice(scratch));
}

/* Whether a callee merges into its caller. A process often has the name of its main module, but grouping alone must not
 * merge the two. */
static bool merges_into_caller(struct frame caller, struct frame callee, const struct filter_options *options)
{
    return caller.name == callee.name && (options->merge_recursion || caller.kind != KIND_TASK);
}

static struct place filter_step(struct profile *profile, node_id node, struct place place, void *context)
{
    const struct filter *filter = context;
    const struct filter_options *options = filter->options;
    struct verdict verdict = filter->verdicts[profile->tree->nodes.items[node].frame];
    place.marks |= verdict.marks & (FOCUSED | IGNORED | BASED);
    place.drops_weight = place.marks != filter->required;
    if (verdict.marks & RESTARTS)
        place.node = place.depth = 0;
    if (verdict.marks & HIDDEN || (options->max_depth && place.depth == options->max_depth))
        return place;
    struct node caller = profile->tree->nodes.items[place.node];
    bool groups_functions = options->grouping == GROUP_BY_FILE || options->grouping == GROUP_BY_MODULE;
    if ((options->merge_recursion || groups_functions) &&
        merges_into_caller(frames_get(filter->frames, caller.frame), frames_get(filter->frames, verdict.frame),
                           options)) {
        /* The callee replaces the caller, because the weight belongs to the callee's line. */
        place.node = caller.parent;
        place.depth--;
    }
    place.node = transform_child(profile, place.node, verdict.frame, node);
    place.depth++;
    return place;
}

/* Applies all the filters that change stacks, in one pass. With --group-by, a pattern or a name may match either a
 * frame's function or the line, file or module that replaces it. */
static void filter_stacks(struct profile *profile, const struct filter_options *options)
{
    struct frames *frames = &profile->frames;
    size_t frame_count = names_count(profile->names);
    struct filter filter = {options, frames, NEW_ARRAY(struct verdict, frame_count)};
    struct buffer scratch = {0};
    for (frame_id id = 1; id < frame_count; id++)
        filter.verdicts[id].frame = grouping_frame(profile, id, options->grouping, &scratch);
    filter.name_count = names_count(profile->names);
    filter.marks = NEW_ARRAY(uint8_t, filter.name_count);
    filter.required = (options->focus.count ? FOCUSED : 0) | (options->base.count ? BASED : 0);
    mark_matches(&filter, profile, &options->focus, FOCUSED);
    mark_matches(&filter, profile, &options->ignore, IGNORED);
    mark_matches(&filter, profile, &options->hide, HIDDEN);
    mark_names(&filter, &options->base, BASED | RESTARTS);
    mark_names(&filter, &options->skip_after, RESTARTS);
    for (frame_id id = 1; id < frame_count; id++) {
        struct frame grouped = frames_get(frames, filter.verdicts[id].frame);
        filter.verdicts[id].marks = filter.marks[frames_get(frames, id).name] | filter.marks[grouped.name];
        if (!options->strip_hex)
            continue;
        grouped.name = without_hex(profile->names, grouped.name, &scratch);
        grouped.function = without_hex(profile->names, grouped.function, &scratch);
        filter.verdicts[id].frame = frames_intern(frames, grouped);
    }
    transform_rewrite(profile, filter_step, &filter);
    buffer_free(&scratch);
    free(filter.verdicts);
    free(filter.marks);
}

void filter_apply(struct profile *profile, const struct filter_options *options)
{
    /* Scaling comes before filtering, so that what the filters leave is still a share of the whole profile. */
    if (options->normalize)
        transform_normalize(profile);
    if (options->focus.count || options->ignore.count || options->hide.count || options->base.count ||
        options->skip_after.count || options->max_depth || options->merge_recursion || options->strip_hex ||
        options->grouping)
        filter_stacks(profile, options);
    if (options->reverse)
        transform_reverse(profile);
}
