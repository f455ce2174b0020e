package sysy.sim.uop;

import java.util.List;

/** One micro-operation: {@code d = op(a, b, c)}, each a cell number. Inputs that it does not need are {@link #ZERO}. */
public record Uop(MicroOpcode op, int d, int a, int b, int c) {
    /** The cell that always holds 0. */
    public static final int ZERO = 0;

    /** The cell that receives unused results. */
    public static final int DISCARD = 1;

    public List<Integer> inputs() {
        return List.of(a, b, c);
    }

    public boolean reads(int cell) {
        return a == cell || b == cell || c == cell;
    }
}
