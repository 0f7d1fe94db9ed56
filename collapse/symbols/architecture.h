/* The families of processors whose stacks can be unwound. This is a recording's, which need not be this machine's. */
#pragma once

enum architecture { ARCHITECTURE_OTHER, ARCHITECTURE_X86, ARCHITECTURE_ARM64 };
