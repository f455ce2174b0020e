package sysy.reference.opt.range;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Program;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CallGraph;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.analysis.ValueRange;

/**
 * Interprocedural value range analysis: computes a range for each parameter, each return value and the elements of
 * each array.
 *
 * <p>All ranges start empty. Each iteration analyzes the functions whose inputs changed, and joins the ranges of
 * their call arguments, return values and stored values into the solution, with widening, until it reaches a fixed
 * point. A union-find structure merges a pointer parameter with all arrays that it may point to, so they share one
 * range.
 */
final class InterproceduralRangeAnalysis {
    private static final int WIDENING_DELAY = 2;
    private static final int MAX_ITERATIONS = 12;

    /** The current ranges, keyed by a scalar parameter, a function, or the representative of a set of arrays. */
    private final Map<Object, ValueRange> summaries = new HashMap<>();

    private final Map<Value, Value> parents = new HashMap<>();
    private final Map<Function, RangeAnalysis> results = new HashMap<>();
    private final Map<Object, Set<Function>> dependents = new HashMap<>();
    private final Set<Function> worklist = new HashSet<>();
    private int iteration;

    InterproceduralRangeAnalysis(Program program) {
        Map<Function, CfgAnalyses> cfgs = new HashMap<>();
        for (Function function : program.functions()) {
            cfgs.put(function, CfgAnalyses.of(function));
            CallGraph.findCalls(function).forEach(this::unionAliasedArrays);
        }
        for (Global global : program.globals()) {
            global.initialValues()
                    .values()
                    .forEach(value -> joinRange(findRepresentative(global), ValueRange.ofConstant(value.value())));
            if (global.initialValues().size() < global.length()) {
                joinRange(findRepresentative(global), ValueRange.ofConstant(0));
            }
        }
        worklist.addAll(program.functions());
        for (; !worklist.isEmpty(); iteration++) {
            for (int i = program.functions().size() - 1; i >= 0; i--) {
                Function function = program.functions().get(i);
                if (worklist.remove(function)) {
                    RangeAnalysis ranges = RangeAnalysis.of(
                            requireNonNull(cfgs.get(function)), value -> getInputRange(value, function));
                    results.put(function, ranges);
                    function.instructions().forEach(instruction -> updateSummaries(instruction, ranges));
                }
            }
        }
    }

    RangeAnalysis getRanges(Function function) {
        return requireNonNull(results.get(function));
    }

    private void unionAliasedArrays(Call call) {
        for (Parameter parameter : ((Function) call.callee()).parameters()) {
            if (parameter.type() == Type.PTR) {
                for (Value object : UnderlyingObjects.findAll(call.operand(parameter.index()))) {
                    if (!findRepresentative(object).equals(findRepresentative(parameter))) {
                        parents.put(findRepresentative(object), findRepresentative(parameter));
                    }
                }
            }
        }
    }

    private Value findRepresentative(Value object) {
        Value representative = object;
        while (parents.containsKey(representative)) {
            representative = requireNonNull(parents.get(representative));
        }
        if (!representative.equals(object)) {
            parents.put(object, representative);
        }
        return representative;
    }

    private ValueRange getInputRange(Value value, Function dependent) {
        if (value instanceof Call call) {
            if (call.callee() == Builtin.GETCH) {
                return new ValueRange(-1, 0xFF);
            }
            return call.callee() instanceof Function callee ? readSummary(callee, dependent) : ValueRange.FULL;
        }
        if (value instanceof Instruction load) {
            ValueRange range = ValueRange.EMPTY;
            for (Value object : UnderlyingObjects.findAll(load.pointer())) {
                range = range.union(readSummary(findRepresentative(object), dependent));
            }
            return range;
        }
        return readSummary(value, dependent);
    }

    /**
     * Returns the range of {@code key} and records that {@code dependent} depends on it. After {@link #MAX_ITERATIONS}
     * iterations it returns the full range, so that the next iteration terminates the analysis.
     */
    private ValueRange readSummary(Object key, Function dependent) {
        if (iteration >= MAX_ITERATIONS) {
            return ValueRange.FULL;
        }
        dependents.computeIfAbsent(key, _ -> new HashSet<>()).add(dependent);
        return summaries.getOrDefault(key, ValueRange.EMPTY);
    }

    private void updateSummaries(Instruction instruction, RangeAnalysis ranges) {
        BasicBlock block = instruction.block();
        if (instruction instanceof Alloca) {
            joinRange(findRepresentative(instruction), ValueRange.ofConstant(0));
        } else if (instruction.is(Op.STORE)) {
            recordStore(instruction.pointer(), ranges.getRangeAt(instruction.operand(0), block));
        } else if (instruction.is(Op.RETURN) && instruction.operandCount() == 1) {
            joinRange(block.function(), ranges.getRangeAt(instruction.operand(0), block));
        } else if (instruction instanceof Call call && call.callee() instanceof Function callee) {
            for (Parameter parameter : callee.parameters()) {
                if (parameter.type() == Type.I32) {
                    joinRange(parameter, ranges.getRangeAt(call.operand(parameter.index()), block));
                }
            }
        } else if (instruction instanceof Call call && ((Builtin) call.callee()).writesArgument(0)) {
            boolean storesZero =
                    call.callee() == Builtin.MEMSET && call.operand(1).isConstant(0);
            recordStore(call.operand(0), storesZero ? ValueRange.ofConstant(0) : ValueRange.FULL);
        }
    }

    private void recordStore(Value pointer, ValueRange range) {
        UnderlyingObjects.findAll(pointer).forEach(object -> joinRange(findRepresentative(object), range));
    }

    private void joinRange(Object key, ValueRange range) {
        ValueRange oldRange = summaries.getOrDefault(key, ValueRange.EMPTY);
        if (!range.isWithin(oldRange.min(), oldRange.max())) {
            ValueRange joinedRange = oldRange.union(range);
            summaries.put(
                    key,
                    iteration < WIDENING_DELAY || oldRange.isEmpty()
                            ? joinedRange
                            : RangeAnalysis.widen(oldRange, joinedRange));
            worklist.addAll(dependents.getOrDefault(key, Set.of()));
        }
    }
}
