package sysy.reference.opt.loop;

import static java.util.Objects.requireNonNull;

import java.util.List;
import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Use;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.DeadCodeElimination;
import sysy.opt.LoopDeletion;

/**
 * Final value replacement for recurrences that {@link LoopDeletion} does not handle and whose only other uses are
 * after the loop. Doubling or halving a value n times becomes one shift, and repeated addition modulo m becomes one
 * 64-bit multiplication. The loop is often dead afterwards.
 */
public final class FinalValueReplacement implements FunctionTransform {
    @Override
    public void run(Function function) {
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            boolean isCandidate = loop.getBlocks().size() == 1 && !loop.isRemainder();
            CountedLoop counted = isCandidate ? CountedLoop.of(loop, new InductionVariables(loop)) : null;
            for (Phi phi : counted == null ? List.<Phi>of() : loop.getHeader().phis()) {
                if (phi.type() == Type.I32
                        && phi.useCount() == 1
                        && loop.getBackedgeValue(phi) instanceof Instruction next
                        && next.op().isBinary()
                        && next.operand(1) instanceof Constant constant
                        && next.users().stream().allMatch(user -> user == phi || !loop.contains(user.block()))) {
                    replaceFinalValue(requireNonNull(counted), phi, next, constant.value());
                }
            }
        }
        DeadCodeElimination.removeDeadCode(function);
    }

    private static void replaceFinalValue(CountedLoop counted, Phi phi, Instruction next, long constant) {
        CanonicalLoop loop = counted.loop();
        Value finalValue = null;
        if (next.operand(0) == phi && constant > 0) {
            boolean isPowerOfTwoScaling =
                    (next.is(Op.MUL) || next.is(Op.SDIV)) && constant > 1 && Long.bitCount(constant) == 1;
            if (isPowerOfTwoScaling || next.is(Op.LSHR)) {
                finalValue = emitShiftClosedForm(
                        counted,
                        loop.getInitialValue(phi),
                        next.op(),
                        isPowerOfTwoScaling ? Long.numberOfTrailingZeros(constant) : constant);
            }
        } else if ((next.is(Op.SREM) || next.is(Op.UREM))
                && constant > 0
                && next.operand(0) instanceof Instruction sum
                && sum.is(Op.ADD)) {
            Value addend = sum.otherOperand(phi);
            // At this size the loop has only the counter, the sum, the remainder, the compare and the branch.
            boolean isOnlyComputation = loop.getInstructionCount() <= 7 && sum.useCount() == 1;
            if (isOnlyComputation && addend != null && loop.isInvariant(addend)) {
                finalValue = emitModularClosedForm(counted, loop.getInitialValue(phi), addend, constant);
            }
        }
        for (Use use : finalValue == null ? List.<Use>of() : next.uses()) {
            if (use.user() != phi) {
                use.set(requireNonNull(finalValue));
            }
        }
    }

    private static Value emitShiftClosedForm(CountedLoop counted, Value initial, Op op, long bitsPerIteration) {
        Builder builder = counted.loop().createPreheaderBuilder();
        Value isShiftInRange =
                builder.compare(Condition.ULT, counted.emitBackedgeCount(), (Integer.SIZE - 1) / bitsPerIteration);
        Value amount = builder.binary(
                Op.AND, builder.binary(Op.MUL, counted.emitTripCount(), bitsPerIteration), Integer.SIZE - 1);
        Value value = initial;
        if (op == Op.SDIV) {
            Value lowBits = builder.binary(Op.ADD, builder.binary(Op.SHL, Constant.ofInt(1), amount), -1);
            value = builder.binary(
                    Op.ADD,
                    initial,
                    builder.binary(Op.AND, lowBits, builder.binary(Op.ASHR, initial, Integer.SIZE - 1)));
        }
        value = builder.binary(op == Op.MUL ? Op.SHL : op == Op.SDIV ? Op.ASHR : op, value, amount);
        return builder.binary(Op.AND, value, builder.emit(Op.SEXT, Type.I32, isShiftInRange));
    }

    /**
     * Emits {@code (initial + tripCount * addend) % modulus} and returns it. The closed form is valid if no
     * intermediate sum is negative or overflows, so the loop is versioned and the copy handles the other cases.
     */
    private static Value emitModularClosedForm(CountedLoop counted, Value initial, Value addend, long modulus) {
        CanonicalLoop loop = counted.loop();
        Builder builder = loop.createPreheaderBuilder();
        Value tripCount = builder.binary(Op.ADD, builder.emit(Op.ZEXT, Type.I64, counted.emitBackedgeCount()), 1);
        Value total = builder.binary(Op.MUL, tripCount, builder.emit(Op.ZEXT, Type.I64, addend));
        total = builder.binary(Op.ADD, total, builder.emit(Op.ZEXT, Type.I64, initial));
        Value finalValue = builder.emit(Op.TRUNC, Type.I32, builder.binary(Op.SREM, total, modulus));
        Value precondition = builder.binary(
                Op.AND,
                builder.compare(Condition.ULT, initial, modulus),
                builder.compare(Condition.ULE, addend, Integer.MAX_VALUE - modulus));
        LoopSimplify.versionWithFallback(loop, precondition);
        return finalValue;
    }
}
