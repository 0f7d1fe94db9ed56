#include "core/output.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

static void write_all(struct output *output, struct slice bytes)
{
    if (output->callback) {
        if (bytes.size && !output->write_error && !output->callback(output->context, bytes))
            output->write_error = ECANCELED;
        return;
    }
    while (bytes.size && !output->write_error) {
        ssize_t written = write(output->fd, bytes.data, bytes.size);
        if (written >= 0)
            bytes = slice_from(bytes, (size_t)written);
        else if (errno != EINTR)
            output->write_error = errno;
    }
}

void output_flush(struct output *output)
{
    write_all(output, buffer_slice(&output->text));
    output->text.size = 0;
}

bool output_write(struct output *output, struct slice bytes)
{
    output_flush(output);
    write_all(output, bytes);
    return !output->write_error;
}

bool path_has_ending(const char *path, const char *endings)
{
    size_t size = strlen(path);
    for (struct slice rest = slice_of(endings), ending; (ending = slice_take_word(&rest)).size;)
        if (size >= ending.size && strncasecmp(path + size - ending.size, ending.data, ending.size) == 0)
            return true;
    return false;
}
