#include "profile/paths.h"

struct path {
    struct slice text;
    name_id name;
};

typedef VEC(struct path) path_list;

static size_t common_end(struct slice a, struct slice b)
{
    size_t size = 0;
    while (size < MIN(a.size, b.size) && a.data[a.size - 1 - size] == b.data[b.size - 1 - size])
        size++;
    return size;
}

static int compare_ends(const void *left, const void *right)
{
    struct slice a = ((const struct path *)left)->text, b = ((const struct path *)right)->text;
    size_t same = common_end(a, b);
    return ORDER((unsigned char)slice_at(a, a.size - 1 - same), (unsigned char)slice_at(b, b.size - 1 - same));
}

/* Returns the file's own name, with as many of its folders as it takes to cover the last `shared` bytes. */
static struct slice telling_end(struct slice path, size_t shared)
{
    struct slice end = slice_basename(path);
    while (end.size < shared && end.size < path.size)
        end = slice_between(slice_basename(slice_first(path, path.size - end.size - 1)).data, slice_end(path));
    return end.size ? end : path;
}

static bool ends_in_path(const path_list *paths, size_t at, struct slice end)
{
    struct slice path = at < paths->count ? paths->items[at].text : SLICE("");
    return common_end(path, end) == end.size && slice_at(path, path.size - end.size - 1) == '/';
}

/* A profile that was read from a graph has paths that are already shortened. If such a path is the end of exactly one
 * full path, as `lib/a.c` is of `/src/lib/a.c`, the two are taken for the same file. */
static bool is_cut_from_next(const path_list *paths, size_t at)
{
    struct slice text = paths->items[at].text;
    return ends_in_path(paths, at + 1, text) && slice_starts(paths->items[at + 1].text, "/") &&
           !ends_in_path(paths, at + 2, text);
}

/* Fills `shortened` for each path of the list. The paths are sorted by their last byte first, so that the ones that
 * share the longest end with a path are its two neighbours. */
static void shorten_list(struct names *names, path_list *paths, name_id *shortened)
{
    VEC_SORT(*paths, compare_ends);
    VEC(struct same_path { name_id cut, full; }) same_paths = {0};
    size_t kept = 0;
    for (size_t i = 0; i < paths->count; i++) {
        if (is_cut_from_next(paths, i))
            VEC_NEXT(same_paths) = (struct same_path){paths->items[i].name, paths->items[i + 1].name};
        else
            paths->items[kept++] = paths->items[i];
    }
    paths->count = kept;
    for (size_t i = 0; i < paths->count; i++) {
        struct slice text = paths->items[i].text;
        size_t shared = 0;
        for (size_t other = i ? i - 1 : 1; other <= i + 1 && other < paths->count; other += 2) {
            size_t same = common_end(text, paths->items[other].text);
            /* If the other path is `a.c` and this one is `lib/a.c`, this one needs its folder as well. */
            shared = MAX(shared, same + (same == paths->items[other].text.size));
        }
        shortened[paths->items[i].name] = names_intern(names, telling_end(text, shared));
    }
    VEC_EACH(pair, same_paths)
        shortened[pair->cut] = shortened[pair->full];
    free(same_paths.items);
}

static void list_once(path_list *paths, const struct names *names, name_id name, name_id *shortened)
{
    if (name && !shortened[name])
        VEC_NEXT(*paths) = (struct path){names_text(names, name), shortened[name] = name};
}

void paths_shorten(struct profile *profile)
{
    struct frames *frames = &profile->frames;
    size_t frame_count = frames->by_key.count, name_count = names_count(profile->names);
    if (!frame_count)
        return;
    name_id *files = NEW_ARRAY(name_id, name_count), *modules = NEW_ARRAY(name_id, name_count);
    path_list file_list = {0}, module_list = {0};
    for (size_t i = 0; i < frame_count; i++) {
        struct frame frame = frames_get(frames, frames->by_key.items[i]);
        list_once(&file_list, profile->names, frame.file, files);
        list_once(&module_list, profile->names, frame.module, modules);
    }
    shorten_list(profile->names, &file_list, files);
    shorten_list(profile->names, &module_list, modules);
    VEC_EACH(path, file_list)
        map_put(&profile->full_paths, files[path->name], path->name);
    frames_replace_paths(frames, files, modules);
    free(file_list.items);
    free(module_list.items);
    free(files);
    free(modules);
}

struct slice paths_full_file(const struct profile *profile, name_id file)
{
    name_id full = map_get(&profile->full_paths, file);
    return profile_text(profile, full ? full : file);
}
