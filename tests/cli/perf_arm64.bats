# Recordings of arm64, read on any processor. A program makes them by sampling itself under qemu-user.
load common

BUILDS=(-mbranch-protection=none -mbranch-protection=standard -mbranch-protection=pac-ret+leaf+b-key)

# capture MODE FLAG...: builds and runs the program, and checks that its DWARF stacks reach _start.
# It writes the stacks to the file `stacks`, without the frames before main.
capture() {
    command -v aarch64-linux-gnu-gcc && command -v qemu-aarch64 || skip "no compiler or emulator for arm64"
    aarch64-linux-gnu-gcc -O2 -g "${@:2}" "$ROOT/tests/programs/arm64_samples.c" -o app
    mkdir -p root/bin root/lib
    cp app root/bin
    cp -L "$(aarch64-linux-gnu-gcc -print-file-name=libc.so.6)" \
        "$(aarch64-linux-gnu-gcc -print-file-name=ld-linux-aarch64.so.1)" root/lib
    qemu-aarch64 -cpu max -L root -E LD_LIBRARY_PATH=/lib -0 /bin/app app "$1" > perf.data
    stackcollapse -q --symfs root perf.data | tee whole
    [ "$1" = fp ] || grep '^app;_start;__libc_start_main;[^;]*;main[; ]' whole | diff - whole
    sed 's/.*;main/main/' whole > stacks
}

@test "DWARF stacks, through signed return addresses, code with no unwinding rules and a signal" {
    for flags in "${BUILDS[@]}" "${BUILDS[1]} -fno-asynchronous-unwind-tables -fno-unwind-tables"; do
        capture dwarf $flags
        diff - stacks << 'END'
main;interrupted;[[vdso]];handler;leaf 1
main;outer;middle 1
main;outer;middle;inlined;leaf 1
main;without_rules;leaf 1
END
    done
}

@test "frame pointers, with the leaf's caller from the link register" {
    for flags in "${BUILDS[@]:0:2}"; do
        capture fp "$flags"
        diff - stacks << 'END'
main;outer;middle 1
main;outer;middle;leaf 1
main;without_rules;leaf 1
END
    done
}

@test "DWARF stacks from anywhere, such as the PLT, with no frame pointers" {
    capture timer -fomit-frame-pointer -mbranch-protection=pac-ret
    grep '^main;call_library;strlen@plt ' stacks
    grep -E '^main(;call_library(;[^;]*)?|;setitimer)? [0-9]+$' stacks | diff - stacks
}
