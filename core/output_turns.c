#include "core/output_turns.h"

#include "core/parallel.h"

#include <stdatomic.h>

enum { LARGE_PIECE = 1 << 20 };

struct output_turns {
    struct output *output;
    output_piece_maker *make;
    void *context;
    struct buffer *texts; /* by worker, so that their memory is reused */
    atomic_size_t due;    /* the piece whose turn it is */
    atomic_bool has_failed;
    pthread_mutex_t lock;
    pthread_cond_t has_turned;
};

/* The piece before is usually done sooner than a thread could go to sleep and wake. */
static void wait_for_turn(struct output_turns *turns, size_t index)
{
    for (int tries = 0; tries < 100000; tries++)
        if (turns->due == index)
            return;
    pthread_mutex_lock(&turns->lock);
    while (turns->due != index)
        pthread_cond_wait(&turns->has_turned, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
}

static void write_in_turn(struct output_piece *piece)
{
    wait_for_turn(piece->turns, piece->index);
    if (!output_write(piece->turns->output, buffer_slice(&piece->text)))
        piece->turns->has_failed = true;
    piece->text.size = 0;
}

bool output_piece_drain(struct output_piece *piece)
{
    if (piece->text.size >= LARGE_PIECE)
        write_in_turn(piece);
    return !piece->turns->has_failed;
}

static void make_piece(void *context, size_t index, unsigned worker)
{
    struct output_turns *turns = context;
    struct output_piece piece = {turns->texts[worker], index, turns};
    turns->make(turns->context, index, &piece);
    write_in_turn(&piece);
    turns->texts[worker] = piece.text;
    pthread_mutex_lock(&turns->lock);
    turns->due++;
    pthread_cond_broadcast(&turns->has_turned);
    pthread_mutex_unlock(&turns->lock);
}

void output_in_turns(struct output *output, output_piece_maker *make, void *context, size_t count)
{
    /* A callback is run only on the thread that gave it. */
    unsigned threads = output->callback ? 1 : output_threads(output);
    struct output_turns turns = {output,
                                 make,
                                 context,
                                 NEW_ARRAY(struct buffer, threads),
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .has_turned = PTHREAD_COND_INITIALIZER};
    parallel_run(make_piece, &turns, count, threads);
    for (unsigned worker = 0; worker < threads; worker++)
        buffer_free(&turns.texts[worker]);
    free(turns.texts);
}
