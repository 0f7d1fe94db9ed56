/** Spends half a second in compiled code. */
public class Recurse {
    static volatile long sum;

    static long fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    public static void main(String[] arguments) {
        for (long end = System.nanoTime() + 500_000_000L; System.nanoTime() < end; ) {
            sum += fib(25);
        }
    }
}
