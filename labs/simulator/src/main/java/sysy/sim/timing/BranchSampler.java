package sysy.sim.timing;

import java.util.Arrays;
import java.util.Random;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.TranslationBlock;

/**
 * Sampling profiler modeled on hardware branch records. Once per period it records a burst of consecutive taken
 * branches and the fall-through edges between them, and it scales the sampled counts to estimate the totals.
 */
public final class BranchSampler {
    /** The taken branches in one sample, as many as hardware commonly keeps. */
    private static final int BURST_LENGTH = 32;

    private final TranslationBlock[] blocks;
    private final int period;
    private final long[] sampleCounts;
    /** Randomizes the sampling interval, since a fixed one could alias with the period of a loop. */
    private final Random random = new Random(1);

    private long leftInGap;
    private int leftInBurst = BURST_LENGTH;

    public BranchSampler(TranslatedProgram code, int period) {
        this.blocks = code.segments();
        this.period = Math.max(BURST_LENGTH, period);
        this.sampleCounts = new long[2 * blocks.length];
        this.leftInGap = nextGap();
    }

    /** Records that a translation block was left through {@code exit}. */
    void leave(int exit) {
        TranslationBlock block = blocks[exit / 2];
        boolean isTaken = exit == block.getExitIndex(true) || block.next() != block.index() + 1;
        if (leftInGap > 0) {
            leftInGap -= isTaken ? 1 : 0;
            return;
        }
        sampleCounts[exit]++;
        if (isTaken && --leftInBurst == 0) {
            leftInBurst = BURST_LENGTH;
            leftInGap = nextGap();
        }
    }

    private long nextGap() {
        return Math.round(2 * random.nextDouble() * (period - BURST_LENGTH));
    }

    /** Returns the estimated execution count of each exit. */
    public long[] estimateExitCounts() {
        return Arrays.stream(sampleCounts)
                .map(count -> Math.round((double) count * period / BURST_LENGTH))
                .toArray();
    }
}
