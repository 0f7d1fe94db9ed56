/* Loading a program, a library or the vDSO: from the file that ran, or from a copy with its build id. */
#pragma once

#include "collapse/symbols/binary.h"

/* Sets the binary's files, segments and symbols. If it has few names or none, `problem` says why. */
void load_elf_files(struct binary *binary);
