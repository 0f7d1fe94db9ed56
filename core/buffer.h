/* Owned, growable bytes. All zeros is an empty buffer. */
#pragma once

#include "core/alloc.h"
#include "core/slice.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct buffer {
    char *data;
    size_t size, capacity;
};

/* Makes room for `size` more bytes, and returns where they go. The caller then adds the number that it wrote to
 * `buffer->size`. */
static inline char *buffer_room(struct buffer *buffer, size_t size)
{
    if (!buffer->data || buffer->capacity - buffer->size < size)
        buffer->data = vec_grow(buffer->data, &buffer->capacity, buffer->size + size, 1);
    return buffer->data + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, struct slice text)
{
    if (text.size)
        memcpy(buffer_room(buffer, text.size), text.data, text.size);
    buffer->size += text.size;
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    *buffer_room(buffer, 1) = byte;
    buffer->size++;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, slice_of(text));
}

static inline void buffer_set(struct buffer *buffer, struct slice text)
{
    buffer->size = 0;
    buffer_add(buffer, text);
}

/* The slice is valid until the buffer next changes. */
static inline struct slice buffer_slice(const struct buffer *buffer)
{
    return (struct slice){buffer->data ? buffer->data : "", buffer->size};
}

/* Returns the content as a C string, which is valid until the buffer next changes. */
char *buffer_string(struct buffer *buffer);

PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments);

/* Adds an item to a list that is separated by commas. */
void buffer_add_listed(struct buffer *list, struct slice item);

void buffer_replace_byte(struct buffer *buffer, char old, char replacement);
void buffer_drop_front(struct buffer *buffer, size_t size);
void buffer_free(struct buffer *buffer);
