/* Text that several threads make in pieces, and write in turn so that the pieces come out in order. */
#pragma once

#include "core/output.h"

struct output_piece {
    struct buffer text; /* add to this, and call output_piece_drain() now and then */
    size_t index;
    struct output_turns *turns;
};

typedef void output_piece_maker(void *context, size_t index, struct output_piece *piece);

/* Makes the pieces from 0 to `count` - 1 on the output's threads, and writes them. */
void output_in_turns(struct output *output, output_piece_maker *make, void *context, size_t count);

/* If the piece has grown large, waits for its turn and writes its text. Returns false once any write has failed. */
bool output_piece_drain(struct output_piece *piece);
