# A small recording with two events and three threads, in the text of perf script.

# sample COMM TID TIME PERIOD EVENT FUNCTION: prints one sample, in which main calls the function.
sample() {
    printf '%s 7/%s %s: %s %s:\n\t%16s %s (/bin/shop)\n\t%16s main (/bin/shop)\n\n' "${@:1:5}" 20 "$6" 10
}

# The samples are not in time order.
write_recording() {
    {
        sample worker 8 11.000000 2000000 cpu-clock parse
        sample shop 7 10.000000 1000000 cpu-clock draw
        sample worker 9 12.500000 4000000 cpu-clock parse
        sample shop 7 12.000000 3 page-faults draw
    } > recording
}
