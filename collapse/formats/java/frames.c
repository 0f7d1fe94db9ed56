#include "collapse/formats/java/frames.h"

#include "collapse/tidy.h"

struct slice java_method(struct slice line)
{
    line = slice_trim_left(line);
    slice_take(&line, "at ");
    return slice_trim(slice_take_until(&line, '('));
}

struct slice java_take_module(struct slice *method)
{
    struct slice module = SLICE("");
    for (struct slice part, rest; slice_cut(*method, "/", &part, &rest) && !is_digit(slice_at(rest, 0));) {
        module = part;
        *method = rest;
    }
    return module;
}

/* A module comes before the method in an exception, and before the file in a dump: `(java.base@17/Thread.java:833)`. */
static void describe_method(struct sink *sink, struct slice name, struct slice line)
{
    struct slice method = java_method(line), place = SLICE("");
    struct frame_details details = {.function = name, .module = java_take_module(&method)};
    java_take_module(&details.function);
    if (slice_cut(line, "(", NULL, &place))
        slice_cut(place, ")", &place, NULL);
    if (!details.module.size)
        details.module = java_take_module(&place);
    slice_cut(details.module, "@", &details.module, NULL);
    /* `Native Method` and `Unknown Source` are no files. */
    if (!tidy_read_location(place, &details) && !slice_holds(place, " "))
        details.file = place;
    sink_describe_leaf(sink, &details);
}

void java_push_method(struct sink *sink, struct slice method, struct slice line)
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
    if (sink_wants_details(sink))
        describe_method(sink, buffer_slice(&sink->text), line);
}
