/*     # event : name = cycles, , id = { 550, 551 }, size = 112, { sample_period, sample_freq } = 4000, ... */
#include "collapse/formats/perf/script_events.h"

#include "collapse/formats/perf/naming.h"
#include "core/map.h"

static bool read_event_line(struct slice line, struct slice *name)
{
    return slice_take(&line, "# event : name = ") && slice_cut(line, ", ", name, NULL);
}

static bool is_event_line(struct slice line)
{
    struct slice name;
    return read_event_line(line, &name);
}

enum sighting { NOT_SEEN, WITHOUT_PERIOD, WITH_PERIOD };

/* By the name of each event that has a sample in the text. */
static struct map find_sightings(struct sink *sink, const struct script_layout *layout, struct slice text)
{
    struct map sightings = {0};
    struct perf_header header;
    while (text.size)
        if (perf_read_sure_header(layout, slice_take_line(&text), &header) && header.event.size)
            map_put(&sightings, sink_name(sink, header.event), header.period.size ? WITH_PERIOD : WITHOUT_PERIOD);
    return sightings;
}

/* Whether the samples, which may all come later, are weighed in the same way as those that were seen. Tracepoints may
 * not be, perf's dummy event has none, and those of a hardware trace go by other names. */
static bool is_ordinary_event(struct slice line, struct slice name)
{
    return !slice_holds(line, ", type = 2") && !slice_starts(name, "dummy") && !slice_holds(name, "//");
}

void perf_prefer_first_named(const struct head *head, const struct script_layout *layout, struct input *input)
{
    struct slice text = probe_find(head, is_event_line);
    if (!text.size || !layout->has_events)
        return;
    struct sink *sink = sink_new(input->collector->options);
    sink_begin_input(sink, input);
    struct map sightings = find_sightings(sink, layout, text);
    bool is_any_named_seen = false;
    struct slice name;
    for (struct slice rest = text; read_event_line(slice_take_line(&rest), &name);)
        is_any_named_seen |= map_get(&sightings, sink_name(sink, name)) != NOT_SEEN;
    for (struct slice line; is_any_named_seen && read_event_line(line = slice_take_line(&text), &name);) {
        uint32_t sighting = map_get(&sightings, sink_name(sink, name));
        if (sighting != NOT_SEEN)
            perf_prefer_metric(sink, perf_metric(sink, name, sighting == WITH_PERIOD));
        else if (!head->is_whole && is_ordinary_event(line, name))
            perf_prefer_metric(sink, perf_metric(sink, name, layout->has_periods));
    }
    map_free(&sightings);
    sink_free(sink);
}
