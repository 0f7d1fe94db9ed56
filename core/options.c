#include "core/options.h"

#include "core/pattern.h"

bool set_flag(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    *(bool *)field = true;
    return true;
}

bool clear_flag(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    *(bool *)field = false;
    return true;
}

bool set_nothing(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    return true;
}

bool set_text(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    *(const char **)field = value;
    return true;
}

bool set_list(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    VEC_NEXT(*(string_list *)field) = value;
    return true;
}

bool set_pattern(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    return pattern_check(value, allowed) && set_list(spec, value, field, allowed);
}

bool set_count(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    uint64_t count;
    buffer_printf(allowed, "a whole number from %.0f to %.0f", spec->least, spec->most);
    if (!slice_to_u64(slice_of(value), &count) || (double)count < spec->least || (double)count > spec->most)
        return false;
    *(unsigned *)field = (unsigned)count;
    return true;
}

bool set_number(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    char *end;
    double number = strtod(value, &end);
    buffer_printf(allowed, "a number from %g to %g", spec->least, spec->most);
    *(double *)field = number;
    return end != value && !*end && number >= spec->least && number <= spec->most;
}

bool set_share(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    char *end;
    double percent = strtod(value, &end);
    buffer_printf(allowed, "a percentage from 0%% to %g%%", spec->most);
    *(double *)field = percent / 100;
    return end != value && !end[*end == '%'] && percent >= 0 && percent <= spec->most;
}

void options_list_choices(const struct option_spec *spec, struct buffer *out)
{
    for (size_t i = 0; spec->choices[i]; i++)
        buffer_printf(out, "%s%s", !i ? "" : spec->choices[i + 1] ? ", " : " or ", spec->choices[i]);
}

bool set_choice(const struct option_spec *spec, const char *value, void *field, struct buffer *allowed)
{
    for (unsigned i = 0; spec->choices[i]; i++) {
        if (strcmp(value, spec->choices[i]) == 0) {
            *(unsigned *)field = i;
            return true;
        }
    }
    options_list_choices(spec, allowed);
    return false;
}
