package sysy.reference.opt.ipo;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.ir.Call;
import sysy.ir.Callee;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.PassFailure;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Value;
import sysy.ir.analysis.CallGraph;
import sysy.ir.analysis.CallSiteFrequencies;
import sysy.ir.transform.CallInliner;
import sysy.opt.CleanupPasses;

/**
 * Function inlining with a cost model: favors a function's only call site, call sites in loops, and call sites with
 * constant arguments. The call graph is visited bottom-up, and each caller spends its growth budget in order of
 * decreasing call site frequency.
 */
public final class Inliner implements ProgramTransform {
    private static final int BASE_THRESHOLD = 40;
    private static final int HOT_THRESHOLD = 160;
    private static final int VERY_HOT_THRESHOLD = 400;
    private static final double VERY_HOT_FREQUENCY = 20_000;
    private static final int CONSTANT_ARGUMENT_BONUS = 15;
    private static final int MAX_GROWTH = 1500;
    private static final int MAX_CALLER_SIZE = 6000;

    /**
     * The maximum callee size for a recursive caller. A larger callee makes every activation save more
     * registers.
     */
    private static final int RECURSIVE_CALLER_THRESHOLD = 100;

    /** The maximum inlining depth along a call chain. Each level copies the inlined code again. */
    private static final int MAX_DEPTH = 12;

    /**
     * An inlinable function: its {@code size} in instructions, and the {@code depth} of the inlining already done
     * in it.
     */
    private record Candidate(int size, int depth) {}

    @Override
    public void run(Program program) {
        CallGraph callGraph = new CallGraph(program);
        CallSiteFrequencies frequencies = new CallSiteFrequencies(program);
        Map<Callee, Candidate> candidates = new HashMap<>();
        PassFailure.forEachFunction(program, caller -> {
            boolean recursive = CallGraph.isRecursive(caller);
            List<Call> calls = CallGraph.findCalls(caller);
            calls.removeIf(call -> !candidates.containsKey(call.callee()));
            Collections.reverse(calls);
            calls.sort(Comparator.comparingDouble(frequencies::getFrequency).reversed());
            int callerSize = caller.size();
            int growth = 0;
            int depth = 0;
            for (Call call : calls) {
                Function callee = (Function) call.callee();
                Candidate candidate = requireNonNull(candidates.get(callee));
                int calleeSize = candidate.size();
                boolean isOnlyCallSite = callGraph.getCallsTo(callee).size() == 1;
                boolean isProfitable = isOnlyCallSite
                        || (growth < MAX_GROWTH
                                && calleeSize <= computeThreshold(call, frequencies.getFrequency(call)));
                boolean isWithinSizeLimit = recursive
                        ? calleeSize <= RECURSIVE_CALLER_THRESHOLD
                        : callerSize + calleeSize <= MAX_CALLER_SIZE || calleeSize <= BASE_THRESHOLD;
                if (isProfitable && isWithinSizeLimit && CallInliner.isWithinFrameLimit(callee, caller, recursive)) {
                    CallInliner.inline(call, callee);
                    callerSize += calleeSize;
                    growth += isOnlyCallSite ? 0 : calleeSize;
                    depth = Math.max(depth, candidate.depth() + 1);
                }
            }
            if (!calls.isEmpty()) {
                CleanupPasses.run(caller);
            }
            if (!recursive && (depth < MAX_DEPTH || caller.size() <= BASE_THRESHOLD)) {
                candidates.put(caller, new Candidate(caller.size(), depth));
            }
        });
    }

    private static int computeThreshold(Call call, double frequency) {
        int threshold =
                frequency >= VERY_HOT_FREQUENCY ? VERY_HOT_THRESHOLD : frequency >= 2 ? HOT_THRESHOLD : BASE_THRESHOLD;
        for (Value argument : call.operands()) {
            threshold += argument instanceof Constant || argument instanceof Global ? CONSTANT_ARGUMENT_BONUS : 0;
        }
        // Passing an argument costs about as much as one instruction of the body.
        return threshold + 3 * call.operandCount();
    }
}
