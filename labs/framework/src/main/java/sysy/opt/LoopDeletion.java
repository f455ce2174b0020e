package sysy.opt;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.Cloner;
import sysy.ir.transform.LoopSimplify;

/**
 * Loop deletion with final value replacement: deletes a loop without side effects if its live-out values have
 * closed forms. An induction variable after n steps is {@code first + n * step}, and the sum of one follows from
 * the triangular numbers. As in C, a loop that has an exit and no side effects is assumed to terminate.
 */
public final class LoopDeletion implements MemoryTransform {
    private static final int MAX_ITERATIONS = 32;
    private static final int MAX_LOOP_SIZE = 300;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        boolean changed = true;
        for (int iteration = 0; iteration < MAX_ITERATIONS && changed; iteration++) {
            changed = false;
            for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
                changed |= loop.isInnermost()
                        && loop.getInstructionCount() <= MAX_LOOP_SIZE
                        && loop.getExitBlocks().size() == 1
                        && aliasAnalysis.getEffects(loop.getInstructions()).isReadOnly()
                        && new LoopDeleter(loop).tryDeleteLoop();
            }
            if (changed) {
                CleanupPasses.run(function);

                new LoopInvariantCodeMotion().run(function, aliasAnalysis);
            }
        }
    }

    private static final class LoopDeleter {
        private final CanonicalLoop loop;
        private final InductionVariables inductions;
        private final Builder builder;
        private final Cloner finalValues = new Cloner();

        LoopDeleter(CanonicalLoop loop) {
            this.loop = loop;
            inductions = new InductionVariables(loop);
            builder = loop.createPreheaderBuilder();
        }

        boolean tryDeleteLoop() {
            BasicBlock exit = loop.getExitBlocks().getFirst();
            if (exit.phis().stream().anyMatch(phi -> phi.onlyValue() == null)) {
                return false;
            }
            List<Instruction> liveOutValues = loop.getInstructions();
            liveOutValues.removeIf(instruction -> !loop.isUsedOutside(instruction));
            if (!liveOutValues.isEmpty() && !replaceByClosedForms(liveOutValues)) {
                return false;
            }
            exit.phis().forEach(phi -> phi.replaceWith(phi.operand(0)));
            CfgUpdater.removePhiOperands(loop.getHeader(), loop.getPreheader());
            loop.getPreheader().terminator().replaceTarget(loop.getHeader(), exit);
            return true;
        }

        private boolean replaceByClosedForms(List<Instruction> liveOutValues) {
            CountedLoop counted = loop.exitsAtLatchOnly() ? CountedLoop.of(loop, inductions) : null;
            Set<Value> needed = new HashSet<>(liveOutValues);
            List<Instruction> slice = new ArrayList<>();
            List<Instruction> instructions = loop.getInstructions();
            for (int i = instructions.size() - 1; i >= 0; i--) {
                Instruction instruction = instructions.get(i);
                if (needed.contains(instruction)) {
                    if (instruction instanceof Phi phi
                            ? !hasClosedForm(phi)
                            : !instruction.op().isPure()) {
                        return false;
                    }
                    needed.addAll(instruction instanceof Phi ? List.of() : instruction.operands());
                    slice.addFirst(instruction);
                }
            }
            if (counted == null) {
                return false;
            }
            Value backedgeCount = counted.emitBackedgeCount();
            for (Instruction instruction : slice) {
                if (instruction instanceof Phi phi) {
                    finalValues.substitute(phi, emitFinalValue(phi, backedgeCount));
                } else {
                    finalValues.copy(instruction, builder);
                }
            }
            for (Instruction value : liveOutValues) {
                value.uses().stream()
                        .filter(use -> !loop.contains(use.user().block()))
                        .forEach(use -> use.set(finalValues.get(value)));
            }
            return true;
        }

        private boolean hasClosedForm(Phi phi) {
            return phi.block() == loop.getHeader()
                    && (loop.isInvariant(loop.getBackedgeValue(phi)) || findAddend(phi) != null);
        }

        /**
         * Returns the value that each iteration adds to {@code phi} if it is an induction variable or invariant, or
         * null.
         */
        private @Nullable Value findAddend(Phi phi) {
            if (phi.type() != Type.I32
                    || !(loop.getBackedgeValue(phi) instanceof Instruction next)
                    || !next.is(Op.ADD)) {
                return null;
            }
            Value addend = next.otherOperand(phi);
            return addend != null && inductions.getStep(addend) != null ? addend : null;
        }

        /** Emits the value of {@code phi} after the back edge has been taken {@code backedgeCount} times. */
        private Value emitFinalValue(Phi phi, Value backedgeCount) {
            Value addend = findAddend(phi);
            if (addend == null) {
                return builder.select(
                        builder.compare(Condition.EQ, backedgeCount, 0),
                        loop.getInitialValue(phi),
                        loop.getBackedgeValue(phi));
            }
            InductionStep step = requireNonNull(inductions.getStep(addend));
            // n(n - 1)/2, halving whichever factor is even so that wrapping loses no bit.
            Value odd = builder.binary(Op.OR, builder.binary(Op.ADD, backedgeCount, -1), 1);
            Value triangularNumber = builder.binary(Op.MUL, builder.binary(Op.LSHR, backedgeCount, 1), odd);
            Value growth = builder.binary(Op.MUL, triangularNumber, step.emit(builder));
            Value total = builder.binary(
                    Op.ADD, builder.binary(Op.MUL, inductions.emitInitialValue(addend), backedgeCount), growth);
            return builder.binary(Op.ADD, loop.getInitialValue(phi), total);
        }
    }
}
