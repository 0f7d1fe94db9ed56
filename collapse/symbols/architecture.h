/* The processor that a recording was made on, as far as unwinding cares. It need not be the one that we run on. */
#pragma once

enum architecture { ARCHITECTURE_OTHER, ARCHITECTURE_X86, ARCHITECTURE_ARM64 };
