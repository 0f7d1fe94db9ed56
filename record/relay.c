#include "record/relay.h"

#include "core/buffer.h"
#include "core/system.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 20, BLOCK_COUNT = RELAY_MOST_BYTES / BLOCK_SIZE };

struct relay {
    int fd;
    relay_observer *observe;
    void *context;
    pthread_t thread;
    char *blocks[BLOCK_COUNT]; /* a ring, in which a block exists only until it has been read */

    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    uint64_t added, taken; /* bytes since the start */
    bool has_ended;
};

static char **block_at(struct relay *relay, uint64_t offset)
{
    return &relay->blocks[offset / BLOCK_SIZE % BLOCK_COUNT];
}

static void *drain(void *argument)
{
    struct relay *relay = argument;
    pthread_mutex_lock(&relay->lock);
    while (!relay->has_ended) {
        while (relay->added / BLOCK_SIZE - relay->taken / BLOCK_SIZE == BLOCK_COUNT)
            pthread_cond_wait(&relay->has_changed, &relay->lock);
        char **block = block_at(relay, relay->added);
        size_t used = relay->added % BLOCK_SIZE;
        pthread_mutex_unlock(&relay->lock);

        if (!*block)
            *block = allocated(malloc(BLOCK_SIZE));
        ssize_t size = read(relay->fd, *block + used, BLOCK_SIZE - used);
        bool has_ended = !size || (size < 0 && errno != EINTR);
        if (size > 0 && relay->observe)
            relay->observe(relay->context, (struct slice){*block + used, (size_t)size});

        pthread_mutex_lock(&relay->lock);
        relay->added += size > 0 ? (size_t)size : 0;
        relay->has_ended = has_ended;
        pthread_cond_broadcast(&relay->has_changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

struct relay *relay_new(int fd, relay_observer *observe, void *context)
{
    struct relay *relay = NEW(struct relay);
    *relay = (struct relay){fd, observe, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_changed = PTHREAD_COND_INITIALIZER};
    system_widen_pipe(fd);
    if (pthread_create(&relay->thread, NULL, drain, relay) == 0)
        return relay;
    close(fd);
    free(relay);
    return NULL;
}

size_t relay_read(struct relay *relay, char *out, size_t room)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->taken == relay->added && !relay->has_ended)
        pthread_cond_wait(&relay->has_changed, &relay->lock);
    char **block = block_at(relay, relay->taken);
    size_t start = relay->taken % BLOCK_SIZE, size = MIN(MIN(room, BLOCK_SIZE - start), relay->added - relay->taken);
    pthread_mutex_unlock(&relay->lock);
    if (!size)
        return 0;

    memcpy(out, *block + start, size);
    if (start + size == BLOCK_SIZE) {
        free(*block);
        *block = NULL;
    }

    pthread_mutex_lock(&relay->lock);
    relay->taken += size;
    pthread_cond_broadcast(&relay->has_changed);
    pthread_mutex_unlock(&relay->lock);
    return size;
}

void relay_free(struct relay *relay)
{
    if (!relay)
        return;
    char unwanted[16 << 10];
    while (relay_read(relay, unwanted, sizeof unwanted))
        continue;
    pthread_join(relay->thread, NULL);
    close(relay->fd);
    free(*block_at(relay, relay->taken));
    free(relay);
}
