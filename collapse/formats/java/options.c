#include "collapse/formats/java/options.h"

#define FIELD(name) offsetof(struct java_options, name)

static const struct option_spec specs[] = {
    {"state", "STATE", set_list, FIELD(states), "Count the threads in this state too, or in all; may be repeated"},
    {"no-include-tname", NULL, set_flag, FIELD(no_thread_names), "Leave out the threads' names"},
    {"include-tname", NULL, clear_flag, FIELD(no_thread_names), "Keep them, which is the default"},
    {"shorten-pkgs", NULL, set_flag, FIELD(shorten_packages), "Cut each part of a package to one letter"},
    {"no-shorten-pkgs", NULL, clear_flag, FIELD(shorten_packages), "Keep them whole, which is the default"},
    {"no-pkgs", NULL, set_flag, FIELD(no_packages), "Leave out the packages"},
    {0},
};

static const struct option_spec aliases[] = {
    {"include-tid", NULL, set_flag, offsetof(struct read_options, tid),
     "Keep the number at the end of a thread's name"},
    {"no-include-tid", NULL, clear_flag, offsetof(struct read_options, tid), "Drop it, which is the default"},
    {0},
};

static void free_options(void *options)
{
    free(((struct java_options *)options)->states.items);
}

const struct family java_family = {"Reading Java's dumps", specs, aliases, sizeof(struct java_options), free_options};
