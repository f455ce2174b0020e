package sysy.machine;

/**
 * One level of cache, with lines of {@link #LINE_BYTES} bytes.
 *
 * @param missCycles the miss penalty in cycles, if the access hits in the next level
 */
public record Cache(int bytes, int ways, int missCycles) {
    public static final int LINE_BYTES = 64;
}
