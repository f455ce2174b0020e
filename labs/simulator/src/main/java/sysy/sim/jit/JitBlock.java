package sysy.sim.jit;

import sysy.sim.uop.TranslationBlock;

/**
 * A basic block of the JIT: micro-ops {@code [start, end)}, a whole segment or part of one too long for a method.
 */
record JitBlock(TranslationBlock segment, int start, int end) {
    boolean endsSegment() {
        return end == segment.end();
    }
}
