package sysy.opt;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.WrapAnalysis;
import sysy.ir.transform.LoopSimplify;

/**
 * Loop strength reduction (LSR): replaces addresses that are derived induction variables by incremented pointers
 * (Allen, Cocke and Kennedy, "Reduction of Operator Strength", 1981).
 *
 * <p>AArch64 has both scaled-index and post-index addressing modes at no extra cost. So {@code a[i]} becomes a
 * pointer only if the counter then has no other use and the loop can count down to zero instead. A conditionally
 * executed access keeps the counter as its index, with the rest of the subscript folded into the base.
 */
public final class LoopStrengthReduction implements FunctionTransform {
    /** Each pointer takes a register. */
    private static final int MAX_POINTERS = 12;

    // The range of immediate offsets that a load or store can encode.
    private static final int MIN_OFFSET = -256;
    private static final int MAX_OFFSET = 16380;

    /** This many accesses are likely to be paired, and a pair needs offsets that are multiples of its size. */
    private static final int MIN_PAIRED_ACCESSES = 4;

    @Override
    public void run(Function function) {
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            new Reducer(loop).run();
        }
    }

    /** An address that is an induction variable, and the loads and stores at constant offsets from it. */
    private record AccessGroup(
            ElementAddress address, InductionStep step, List<Instruction> accesses, boolean isPointerCandidate) {}

    private static final class Reducer {
        private final CanonicalLoop loop;
        private final InductionVariables inductions;
        private final @Nullable CountedLoop counted;

        Reducer(CanonicalLoop loop) {
            this.loop = loop;
            inductions = new InductionVariables(loop);
            counted = CountedLoop.of(loop, inductions);
        }

        void run() {
            List<AccessGroup> accessGroups = findAccessGroups();
            boolean eliminatesCounter = counted != null
                    && !loop.isRemainder()
                    && accessGroups.size() <= MAX_POINTERS
                    && canEliminateCounter(counted, accessGroups);
            if (counted != null && eliminatesCounter) {
                rewriteExitTestAsCountdown(counted.emitTripCount());
            }
            int pointerCount = 0;
            for (AccessGroup accessGroup : accessGroups) {
                if (!eliminatesCounter && fitsAddressingMode(accessGroup)) {
                    continue;
                }
                if (accessGroup.isPointerCandidate && pointerCount++ < MAX_POINTERS) {
                    introducePointer(accessGroup);
                } else if (counted != null) {
                    indexByCounter(accessGroup, counted);
                }
            }
        }

        private List<AccessGroup> findAccessGroups() {
            Map<ElementAddress, List<Instruction>> accesses = new LinkedHashMap<>();
            for (BasicBlock block : loop.loop().ownBlocks()) {
                for (Instruction access : block) {
                    if (access.isAccess() && MemoryLocation.of(access).base() instanceof ElementAddress address) {
                        accesses.computeIfAbsent(address, key -> new ArrayList<>())
                                .add(access);
                    }
                }
            }
            List<AccessGroup> accessGroups = new ArrayList<>();
            accesses.forEach((address, users) -> {
                InductionStep step = inductions.getStep(address);
                if (step != null && step.factor() != 0) {
                    for (List<Instruction> group : groupByOffsetRange(users)) {
                        if (group.stream().anyMatch(user -> loop.runsEveryIteration(user.block()))) {
                            accessGroups.add(new AccessGroup(address, step, group, true));
                        } else if (counted != null
                                && WrapAnalysis.isLinearWhereAccessed(address, counted, inductions)) {
                            accessGroups.add(
                                    new AccessGroup(address, step, group, group.size() >= MIN_PAIRED_ACCESSES));
                        }
                    }
                }
            });
            return accessGroups;
        }

        /** Partitions {@code accesses}, in order, into groups whose relative offsets fit in an immediate. */
        private static Collection<List<Instruction>> groupByOffsetRange(List<Instruction> accesses) {
            long lowest = findMinOffset(accesses);
            Map<Long, List<Instruction>> groups = new TreeMap<>();
            NavigableSet<Long> starts = new TreeSet<>(List.of(lowest));
            accesses.stream()
                    .map(access -> MemoryLocation.of(access).offset())
                    .sorted()
                    .forEach(offset -> {
                        if (offset - starts.last() > MAX_OFFSET) {
                            starts.add(offset);
                        }
                    });
            for (Instruction access : accesses) {
                groups.computeIfAbsent(starts.floor(MemoryLocation.of(access).offset()), start -> new ArrayList<>())
                        .add(access);
            }
            return groups.values();
        }

        private static long findMinOffset(List<Instruction> accesses) {
            return accesses.stream()
                    .mapToLong(access -> MemoryLocation.of(access).offset())
                    .min()
                    .orElseThrow();
        }

        /** Returns whether every access of the group can use an invariant base with a phi as its scaled index. */
        private boolean fitsAddressingMode(AccessGroup accessGroup) {
            return loop.isInvariant(accessGroup.address.base())
                    && accessGroup.address.index() instanceof Phi
                    && accessGroup.address.stride() == Type.WORD_BYTES
                    && accessGroup.accesses.stream()
                            .allMatch(access -> access.pointer() == accessGroup.address
                                    && !access.accessType().isVector());
        }

        /** Returns whether the counter is used only by the exit test and by addresses that can become pointers. */
        private boolean canEliminateCounter(CountedLoop counted, List<AccessGroup> accessGroups) {
            Set<Value> visited =
                    new HashSet<>(List.of(loop.getLatch().terminator().condition()));

            for (AccessGroup accessGroup : accessGroups) {
                if (accessGroup.isPointerCandidate) {
                    visited.add(accessGroup.address);
                }
            }
            Deque<Instruction> worklist = new ArrayDeque<>(List.of(counted.counter()));
            while (!worklist.isEmpty()) {
                Instruction value = worklist.pop();
                if (loop.isInvariant(value) || inductions.getStep(value) == null) {
                    return false;
                }
                for (Instruction user : value.users()) {
                    if (visited.add(user)) {
                        worklist.push(user);
                    }
                }
            }
            return true;
        }

        /**
         * Creates a pointer phi for the group, based on the last access where possible so that it can be
         * post-indexed.
         */
        private void introducePointer(AccessGroup accessGroup) {
            long offset = MemoryLocation.of(accessGroup.accesses.getLast()).offset();
            if (findMinOffset(accessGroup.accesses) - offset < MIN_OFFSET
                    || accessGroup.accesses.size() >= MIN_PAIRED_ACCESSES) {
                offset = findMinOffset(accessGroup.accesses);
            }
            Builder preheaderBuilder = loop.createPreheaderBuilder();
            Value start = preheaderBuilder.offset(inductions.emitInitialValue(accessGroup.address), offset);
            Phi pointer = loop.getHeader().addPhi(Type.PTR);
            Builder latchBuilder = Builder.before(loop.getLatch().terminator());
            long factor = accessGroup.step.factor();
            Value scale = accessGroup.step.scale();
            Value next;
            if (scale == null) {
                next = latchBuilder.offset(pointer, factor);
            } else {
                // The step in elements wraps as the subscript does.
                Value elements = preheaderBuilder.binary(Op.MUL, scale, factor / Type.WORD_BYTES);
                next = latchBuilder.address(pointer, elements, Type.WORD_BYTES);
            }
            pointer.add(loop.getPreheader(), start);
            pointer.add(loop.getLatch(), next);
            rebaseAccesses(accessGroup, offset, pointer);
        }

        private void rewriteExitTestAsCountdown(Value tripCount) {
            Terminator branch = loop.getLatch().terminator();
            Builder builder = Builder.before(branch);
            Phi remaining = loop.getHeader().addPhi(Type.I32);
            Value next = builder.binary(Op.ADD, remaining, -1);
            remaining.add(loop.getPreheader(), tripCount);
            remaining.add(loop.getLatch(), next);
            branch.setOperand(
                    0, builder.compare(branch.target(0) == loop.getHeader() ? Condition.NE : Condition.EQ, next, 0));
        }

        private void indexByCounter(AccessGroup accessGroup, CountedLoop counted) {
            if (Math.abs(counted.step()) == 1 && accessGroup.step.is((long) counted.step() * Type.WORD_BYTES)) {
                Builder preheaderBuilder = loop.createPreheaderBuilder();
                Value negatedStart =
                        preheaderBuilder.negate(preheaderBuilder.emit(Op.SEXT, Type.I64, counted.getInitialValue()));
                long offset = findMinOffset(accessGroup.accesses);
                Value base = preheaderBuilder.address(
                        preheaderBuilder.offset(inductions.emitInitialValue(accessGroup.address), offset),
                        negatedStart,
                        Type.WORD_BYTES);
                rebaseAccesses(
                        accessGroup,
                        offset,
                        Builder.before(accessGroup.address).address(base, counted.counter(), Type.WORD_BYTES));
            }
        }

        /**
         * Rewrites the accesses of the group relative to {@code pointer}, which equals the group's address plus
         * {@code offset}.
         */
        private static void rebaseAccesses(AccessGroup accessGroup, long offset, Value pointer) {
            for (Instruction access : accessGroup.accesses) {
                access.setPointer(Builder.before(access)
                        .offset(pointer, MemoryLocation.of(access).offset() - offset));
            }
        }
    }
}
