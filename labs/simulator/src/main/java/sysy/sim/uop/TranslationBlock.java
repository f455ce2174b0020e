package sysy.sim.uop;

import java.util.List;

/**
 * A translation block, or segment: the instructions of a basic block up to a branch or a call to a function of the
 * program. The engine counts only how often each of its two exits is taken.
 *
 * @param start the index of its first micro-op; the one before {@code end} transfers control
 * @param length its machine instruction count
 * @param next the successor by exit 0, or the return site of a call; {@link #NONE} if unknown
 * @param target the branch target by exit 1, or the entry of the callee
 * @param first its start location, even if it has no instructions
 * @param liveAfter the bit mask of live-out machine registers
 */
public record TranslationBlock(
        int index,
        int start,
        int end,
        int length,
        int next,
        int target,
        long address,
        InstrLocation first,
        List<InstrLocation> sites,
        long liveAfter) {
    public static final int NONE = -1;

    /** Returns the program-wide index of the taken or the not-taken exit. */
    public int getExitIndex(boolean isTaken) {
        return 2 * index + (isTaken ? 1 : 0);
    }
}
