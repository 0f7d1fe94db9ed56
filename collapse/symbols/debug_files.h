/* Finding a binary's symbols and debugging information where they are kept apart from its code. */
#pragma once

#include "collapse/symbols/binary.h"

/* Sets the binary's `debug`, `mini_debug` and `shared_debug`. Its `code` must be set already. */
void load_debug_files(struct binary *binary);
