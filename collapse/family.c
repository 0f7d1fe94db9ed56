#include "collapse/family.h"

#include <assert.h>

enum { LARGEST_SETTINGS = 256 };

const void *family_settings(const struct read_options *options, const struct family *family)
{
    static const max_align_t zeros[LARGEST_SETTINGS / sizeof(max_align_t)];
    for (size_t i = 0; i < MOST_FAMILIES && options->families[i].family; i++)
        if (options->families[i].family == family)
            return options->families[i].values;
    return zeros;
}

void *family_option_target(struct read_options *options, const struct family *family)
{
    struct family_settings *entry = options->families;
    while (entry->family && entry->family != family)
        entry++;
    assert(entry < options->families + MOST_FAMILIES - 1 && family->settings_size <= LARGEST_SETTINGS);
    if (!entry->family)
        *entry = (struct family_settings){family, alloc_zeroed(1, family->settings_size)};
    return entry->values;
}

void read_options_free(struct read_options *options)
{
    for (struct family_settings *entry = options->families; entry->family; entry++) {
        if (entry->family->free_settings)
            entry->family->free_settings(entry->values);
        free(entry->values);
    }
    free(options->thread_patterns.items);
}
