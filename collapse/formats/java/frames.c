#include "collapse/formats/java/frames.h"

struct slice java_method(struct slice line)
{
    line = slice_trim_left(line);
    slice_take(&line, "at ");
    return slice_trim(slice_take_until(&line, '('));
}

void java_push_method(struct sink *sink, struct slice method)
{
    const struct java_options *options = java_options(sink);
    struct slice package = slice_first(method, 0), class;
    if ((options->shorten_packages || options->no_packages) && slice_cut_last(method, ".", &class, NULL) &&
        slice_cut_last(class, ".", &package, NULL))
        method = slice_from(method, ++package.size);
    sink->text.size = 0;
    for (size_t i = 0; i < package.size && !options->no_packages; i++)
        if (!is_word(package.data[i]) || !is_word(slice_at(package, i - 1)))
            buffer_add_byte(&sink->text, package.data[i]);
    buffer_add(&sink->text, method);
    sink_push_text(sink, buffer_slice(&sink->text));
}
