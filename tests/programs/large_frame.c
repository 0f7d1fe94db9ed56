/* Spends its time above a stack frame that is larger than any copy that perf can take. */
static volatile double sum;

__attribute__((noinline)) static void leaf(void)
{
    for (int i = 0; i < 60000000; i++)
        sum += i;
}

__attribute__((noinline)) static void holds_buffer(void)
{
    volatile char buffer[70000];
    buffer[0] = 1;
    leaf();
    sum += buffer[0];
}

int main(void)
{
    holds_buffer();
    return sum < 0;
}
