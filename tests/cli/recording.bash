# Shared by the tests of --record and --attach.

# Matches a stack of tests/programs/spin.c that was unwound all the way.
WHOLE_STACK='^spin;_start;.*main;descend;descend;descend;leaf[ ;]'

# fake_perf < SCRIPT: puts a script in perf's place. In it, $PERF is the real one.
fake_perf() {
    mkdir -p bin
    { printf '#!/bin/bash\nPERF=%q\n' "$(command -v perf)"; cat; } > bin/perf
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH
}
