#include "core/buffer.h"

#include <stdio.h>

char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    for (size_t room = 128;;) {
        va_list copy;
        va_copy(copy, arguments);
        int size = vsnprintf(buffer_room(buffer, room), room, format, copy);
        va_end(copy);
        if (size < 0)
            out_of_memory();
        if ((size_t)size < room) {
            buffer->size += (size_t)size;
            return;
        }
        room = (size_t)size + 1;
    }
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_add_listed(struct buffer *list, struct slice item)
{
    buffer_printf(list, "%s%.*s", list->size ? ", " : "", SLICE_ARG(item));
}

void buffer_replace_byte(struct buffer *buffer, char old, char replacement)
{
    for (size_t i = 0; i < buffer->size; i++)
        if (buffer->data[i] == old)
            buffer->data[i] = replacement;
}

void buffer_drop_front(struct buffer *buffer, size_t size)
{
    buffer->size -= size;
    if (size && buffer->size)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
