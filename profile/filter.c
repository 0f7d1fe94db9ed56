#include "profile/filter.h"

#include "core/pattern.h"
#include "profile/transform.h"

#include <regex.h>

#define FIELD(name) offsetof(struct filter_options, name)

static bool set_pattern(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    return pattern_check(value, allowed) && set_list(spec, value, field, allowed);
}

const struct option_spec filter_option_specs[] = {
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

/* Of a name, and the first three also of a stack that has such a name. */
enum mark { FOCUSED = 1, IGNORED = 2, BASED = 4, RESTARTS = 8, HIDDEN = 16 };

struct filter {
    const struct filter_options *options;
    struct verdict {
        name_id name;
        unsigned marks;
    } * verdicts; /* by name */
    size_t name_count;
    unsigned required;
};

static void mark_matches(struct filter *filter, const struct names *names, const string_list *patterns, enum mark mark)
{
    VEC_EACH(pattern, *patterns) {
        regex_t regex;
        if (regcomp(&regex, *pattern, REG_EXTENDED | REG_NOSUB) != 0)
            out_of_memory();
        bool is_literal = !strpbrk(*pattern, "\\^$.[]|()*+?{}"); /* most are, and strstr() is far faster */
        for (name_id name = 1; name < filter->name_count; name++) {
            const char *text = names_text(names, name).data;
            if (is_literal ? strstr(text, *pattern) != NULL : regexec(&regex, text, 0, NULL, 0) == 0)
                filter->verdicts[name].marks |= mark;
        }
        regfree(&regex);
    }
}

static void mark_names(struct filter *filter, const struct names *names, const string_list *texts, unsigned marks)
{
    static const char *const suffixes[] = {"", "_[k]", "_[j]", "_[i]", "_[w]"};
    struct buffer marked = {0};
    VEC_EACH(text, *texts) {
        for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
            marked.size = 0;
            buffer_printf(&marked, "%s%s", *text, suffixes[i]);
            filter->verdicts[names_find(names, buffer_slice(&marked))].marks |= marks;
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

static struct place filter_step(struct profile *profile, node_id node, struct place place, void *context)
{
    const struct filter *filter = context;
    const struct filter_options *options = filter->options;
    struct verdict verdict = filter->verdicts[profile->tree->nodes.items[node].name];
    place.marks |= verdict.marks & (FOCUSED | IGNORED | BASED);
    place.drops_weight = place.marks != filter->required;
    if (verdict.marks & RESTARTS)
        place.node = place.depth = 0;
    if (verdict.marks & HIDDEN || (options->max_depth && place.depth == options->max_depth) ||
        (options->merge_recursion && profile->tree->nodes.items[place.node].name == verdict.name))
        return place;
    place.node = transform_child(profile, place.node, verdict.name, node);
    place.depth++;
    return place;
}

static void filter_stacks(struct profile *profile, const struct filter_options *options)
{
    struct names *names = profile->names;
    struct filter filter = {options, NEW_ARRAY(struct verdict, names_count(names)), names_count(names),
                            (options->focus.count ? FOCUSED : 0) | (options->base.count ? BASED : 0)};
    mark_matches(&filter, names, &options->focus, FOCUSED);
    mark_matches(&filter, names, &options->ignore, IGNORED);
    mark_matches(&filter, names, &options->hide, HIDDEN);
    mark_names(&filter, names, &options->base, BASED | RESTARTS);
    mark_names(&filter, names, &options->skip_after, RESTARTS);
    struct buffer scratch = {0};
    for (name_id name = 1; name < filter.name_count; name++)
        filter.verdicts[name].name = options->strip_hex ? without_hex(names, name, &scratch) : name;
    transform_rewrite(profile, filter_step, &filter);
    buffer_free(&scratch);
    free(filter.verdicts);
}

void filter_apply(struct profile *profile, const struct filter_options *options)
{
    /* First, so that a filtered view shows shares of the whole profiles. */
    if (options->normalize)
        transform_normalize(profile);
    if (options->focus.count || options->ignore.count || options->hide.count || options->base.count ||
        options->skip_after.count || options->max_depth || options->merge_recursion || options->strip_hex)
        filter_stacks(profile, options);
    if (options->reverse)
        transform_reverse(profile);
}
