/* Finding a binary's symbols and debugging information where they are kept apart from its code. */
#pragma once

#include "collapse/symbols/binary.h"

/* Given the binary's `code`, sets `debug`, `mini_debug` and `shared_debug`. */
void load_debug_files(struct binary *binary);
