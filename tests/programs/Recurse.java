/** Spends most of its time in compiled code. The work is fixed, so that a busy machine does not reduce its share. */
public class Recurse {
    static volatile long sum;

    static long fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 2000; i++) {
            sum += fib(25);
        }
    }
}
