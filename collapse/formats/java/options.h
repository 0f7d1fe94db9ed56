/* The options for Java's thread dumps and exceptions. */
#pragma once

#include "collapse/reader.h"

struct java_options {
    string_list states;
    bool no_thread_names, shorten_packages, no_packages;
};

extern const struct family java_family;

static inline const struct java_options *java_options(const struct sink *sink)
{
    return family_settings(sink->options, &java_family);
}
