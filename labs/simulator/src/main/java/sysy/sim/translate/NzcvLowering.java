package sysy.sim.translate;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Cond;
import sysy.aarch64.Effect;
import sysy.aarch64.Imm;
import sysy.aarch64.Operand;
import sysy.aarch64.Reg;
import sysy.mir.Instr;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.Uop;

/**
 * Lazy evaluation of the NZCV condition flags. Most comparisons are used only by a nearby branch or select. Their
 * flags are never materialized: the user compares the two operands directly.
 */
final class NzcvLowering {
    /** A condition as a compare-and-branch opcode and its operands; {@code isInverted} negates the result. */
    record Test(MicroOpcode branch, int left, int right, boolean isInverted) {}

    private record Comparison(int left, int right, int bits) {}

    private final MicroOpBuilder out;
    private final boolean mayDefer;
    private final int savedLeft;
    private final int savedRight;
    private @Nullable Comparison deferred;

    /**
     * The instructions from the flag definition to its last use; null if the flags are live-out or never deferred.
     */
    private @Nullable List<Instr> scope;

    /** @param mayDefer false if the flags must always be built, to be shown */
    NzcvLowering(MicroOpBuilder out, boolean mayDefer) {
        this.mayDefer = mayDefer;
        this.out = out;
        this.savedLeft = out.cells.allocateCell(0);
        this.savedRight = out.cells.allocateCell(0);
    }

    /** Discards the deferred comparison, at a call or at a translation block boundary. */
    void clearDeferred() {
        deferred = null;
    }

    /** Finds the live range of the flags defined by instruction {@code index} of {@code node}. */
    void findFlagUsers(CfgNode node, int index, long[] liveAfter) {
        int last = index;
        while (last < liveAfter.length
                && (liveAfter[last] & PhysicalLiveness.FLAGS) != 0
                && (last == index || !node.locations.get(last).instr().has(Effect.SETS_FLAGS))) {
            last++;
        }
        scope = !mayDefer || last == liveAfter.length
                ? null
                : node.locations.subList(index, last + 1).stream()
                        .map(site -> site.instr())
                        .toList();
    }

    void setFromSubtract(int left, int right, int bits) {
        if (!tryDefer(left, right, bits, true)) {
            setFlags(out.emitOp(MicroOpcode.SUB_FLAGS32.sized(bits), left, right));
        }
    }

    void setFromAdd(int left, int right, int bits) {
        if (!isOnlyTestedAgainstZero()
                || !tryDefer(out.emitOp(MicroOpcode.ADD32.sized(bits), left, right), Uop.ZERO, bits, false)) {
            setFlags(out.emitOp(MicroOpcode.ADD_FLAGS32.sized(bits), left, right));
        }
    }

    /** Sets N and Z from a result, and clears C and V. */
    void setFromLogical(int result, int bits) {
        if (!tryDefer(result, Uop.ZERO, bits, false)) {
            setFlags(out.emitOp(MicroOpcode.ADD_FLAGS32.sized(bits), result, Uop.ZERO));
        }
    }

    /**
     * Sets the flags for a conditional compare, whose last two operands are the fallback NZCV and the condition.
     */
    void setFlagsIf(Instr instr, int flags) {
        setFlags(select((Cond) instr.operand(3), flags, out.constant(((Imm) instr.operand(2)).value())));
    }

    void setFlags(int flags) {
        out.copy(out.cells.flags, flags);
        deferred = null;
    }

    int select(Cond cond, int ifTrue, int ifFalse) {
        Test test = lowerCondition(cond);
        return test.isInverted()
                ? out.emitOp(MicroOpcode.SELECT, ifFalse, ifTrue, materializeTest(test))
                : out.emitOp(MicroOpcode.SELECT, ifTrue, ifFalse, materializeTest(test));
    }

    /** 1 if the comparison holds, else 0. */
    int materializeTest(Test test) {
        return out.emitOp(test.branch().comparison(), test.left(), test.right());
    }

    Test lowerCondition(Cond cond) {
        Comparison comparison = deferred;
        if (comparison == null) {
            return new Test(MicroOpcode.IF_EQUAL32, evaluateCondition(out.cells.flags, cond), Uop.ZERO, true);
        }
        if (cond == Cond.MI || cond == Cond.PL) {
            int difference =
                    out.emitOp(MicroOpcode.SUB32.sized(comparison.bits()), comparison.left(), comparison.right());
            return new Test(MicroOpcode.IF_LESS32.sized(comparison.bits()), difference, Uop.ZERO, cond == Cond.PL);
        }
        MicroOpcode op = switch (cond) {
            case EQ, NE -> MicroOpcode.IF_EQUAL32;
            case LT, GE, GT, LE -> MicroOpcode.IF_LESS32;
            default -> MicroOpcode.IF_BELOW32;
        };
        boolean isSwapped = cond == Cond.GT || cond == Cond.LE || cond == Cond.HI || cond == Cond.LS;
        int left = isSwapped ? comparison.right() : comparison.left();
        int right = isSwapped ? comparison.left() : comparison.right();
        boolean isInverted =
                cond == Cond.NE || cond == Cond.GE || cond == Cond.LE || cond == Cond.HS || cond == Cond.LS;
        return new Test(op.sized(comparison.bits()), left, right, isInverted);
    }

    /** 1 if flags in any cell meet the condition, else 0. */
    int evaluateCondition(int flags, Cond cond) {
        long table = 0;
        for (int nzcv = 0; nzcv < 16; nzcv++) {
            table |= cond.holds(nzcv) ? 1L << nzcv : 0;
        }
        return out.emitOpImm(MicroOpcode.HOLDS, flags, table);
    }

    private boolean tryDefer(int left, int right, int bits, boolean isOrdered) {
        if (isOrdered
                ? !isOnlyTestedFor(List.of(Cond.EQ, Cond.MI, Cond.HS, Cond.HI, Cond.GE, Cond.GT))
                : !isOnlyTestedAgainstZero()) {
            return false;
        }
        deferred = new Comparison(preserveOperand(left, savedLeft), preserveOperand(right, savedRight), bits);
        return true;
    }

    private boolean isOnlyTestedAgainstZero() {
        return isOnlyTestedFor(List.of(Cond.EQ, Cond.MI));
    }

    private boolean isOnlyTestedFor(List<Cond> allowed) {
        if (scope == null) {
            return false;
        }
        for (Instr instr : scope) {
            for (Operand operand : instr.operands()) {
                if (operand instanceof Cond cond && !allowed.contains(cond) && !allowed.contains(cond.negate())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns {@code value}, or its copy in {@code saveCell} if it may be overwritten before the last flag use. */
    private int preserveOperand(int value, int saveCell) {
        boolean isOverwritten = out.cells.isTemporary(value);
        for (int i = 0; scope != null && i < scope.size() - 1; i++) {
            for (Reg reg : scope.get(i).defs()) {
                isOverwritten |= out.getCell(reg) == value;
            }
        }
        if (isOverwritten) {
            out.copy(saveCell, value);
        }
        return isOverwritten ? saveCell : value;
    }
}
