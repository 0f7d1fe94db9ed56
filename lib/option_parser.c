#include "lib/option_parser.h"

#include <strings.h>

struct parser {
    const struct option_group *groups;
    const char *const *rest;
    struct diag *diag;
    const string_list *operands;
    bool expects_command;
};

struct found {
    const struct option_spec *spec;
    void *target;
};

enum fit { FIT_NONE, FIT_PREFIX, FIT_CLASSIC_PREFIX, FIT_EXACT };

static enum fit fit_of(const struct option_spec *spec, const char *name, struct slice typed)
{
    if (!name || !typed.size || strncasecmp(name, typed.data, typed.size) != 0)
        return FIT_NONE;
    return !name[typed.size] ? FIT_EXACT : spec->classic ? FIT_CLASSIC_PREFIX : FIT_PREFIX;
}

/* Returns how many options fit the typed name best. It lists their names in `list`, and puts the last in `found`. */
static size_t find_name(const struct parser *parser, struct slice typed, struct found *found, struct buffer *list)
{
    enum fit best = FIT_PREFIX;
    size_t count = 0;
    for (const struct option_group *group = parser->groups; group->title; group++) {
        for (const struct option_spec *spec = group->specs; spec->name; spec++) {
            enum fit fit = MAX(fit_of(spec, spec->name, typed), fit_of(spec, spec->alias, typed));
            if (fit < best)
                continue;
            if (fit > best)
                count = list->size = 0;
            best = fit;
            *found = (struct found){spec, group->target};
            buffer_printf(list, "%s--%s", count++ ? ", " : "", spec->name);
        }
    }
    return count;
}

static struct found find_letter(const struct parser *parser, char letter)
{
    for (const struct option_group *group = parser->groups; group->title; group++)
        for (const struct option_spec *spec = group->specs; spec->name; spec++)
            if (spec->letter == letter)
                return (struct found){spec, group->target};
    return (struct found){0};
}

static bool apply(struct parser *parser, struct found option, const char *value)
{
    const struct option_spec *spec = option.spec;
    if (spec->precedes_command && parser->operands->count)
        return diag_misuse(parser->diag, "--%s must come before the command, %s", spec->name,
                           parser->operands->items[0]);
    parser->expects_command |= spec->precedes_command;
    if (value && !spec->value)
        return diag_misuse(parser->diag, "--%s takes no value", spec->name);
    if (!value && option_needs_value(spec)) {
        if (!*parser->rest)
            return diag_misuse(parser->diag, "--%s needs a value: %s", spec->name, spec->value);
        value = *parser->rest++;
    }
    struct buffer allowed = {0};
    bool ok = spec->set(spec, value, (char *)option.target + spec->offset, &allowed) ||
              diag_misuse(parser->diag, "--%s takes %s, not '%s'", spec->name, buffer_string(&allowed), value);
    buffer_free(&allowed);
    return ok;
}

static bool parse_letters(struct parser *parser, const char *argument)
{
    for (const char *at = argument + 1; *at; at++) {
        struct found option = find_letter(parser, *at);
        if (!option.spec)
            return diag_misuse(parser->diag, "unknown option %s; see --help", argument);
        if (option.spec->value)
            return apply(parser, option, at[1] ? at + 1 + (at[1] == '=') : NULL);
        if (!apply(parser, option, NULL))
            return false;
    }
    return true;
}

static bool parse_option(struct parser *parser, const char *argument)
{
    bool two_dashes = argument[1] == '-';
    const char *name = argument + 1 + two_dashes, *equals = strchr(name, '=');
    struct slice typed = equals ? slice_between(name, equals) : slice_of(name);
    if (!two_dashes && typed.size == 1 && find_letter(parser, name[0]).spec)
        return parse_letters(parser, argument);
    struct found option = {0};
    struct buffer list = {0};
    size_t count = find_name(parser, typed, &option, &list);
    bool ok = count == 1  ? apply(parser, option, equals ? equals + 1 : NULL)
              : count > 1 ? diag_misuse(parser->diag, "%s could be any of %s", argument, buffer_string(&list))
                          : parse_letters(parser, argument);
    buffer_free(&list);
    return ok;
}

bool options_parse(const struct option_group *groups, const char *const *arguments, string_list *operands,
                   struct diag *diag)
{
    struct parser parser = {groups, arguments, diag, operands};
    bool only_operands = false;
    while (*parser.rest) {
        const char *argument = *parser.rest++;
        only_operands |= parser.expects_command && operands->count;
        if (only_operands || argument[0] != '-' || !argument[1])
            VEC_NEXT(*operands) = argument;
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else if (!parse_option(&parser, argument))
            return false;
    }
    return true;
}
