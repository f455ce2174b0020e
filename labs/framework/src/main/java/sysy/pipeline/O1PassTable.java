package sysy.pipeline;

import static sysy.pipeline.O1Passes.DELETE_LOOPS;
import static sysy.pipeline.O1Passes.ESTIMATE_BRANCHES;
import static sysy.pipeline.O1Passes.FORM_SELECTS;
import static sysy.pipeline.O1Passes.FORWARD_LOADS;
import static sysy.pipeline.O1Passes.GROUP_LOOPS;
import static sysy.pipeline.O1Passes.HOIST;
import static sysy.pipeline.O1Passes.INLINE_SMALL;
import static sysy.pipeline.O1Passes.NUMBER_VALUES;
import static sysy.pipeline.O1Passes.PREDICT_BRANCHES;
import static sysy.pipeline.O1Passes.PREPARE_SELECTION;
import static sysy.pipeline.O1Passes.PROMOTE;
import static sysy.pipeline.O1Passes.REDUCE_STRENGTH;
import static sysy.pipeline.O1Passes.ROTATE_LOOPS;
import static sysy.pipeline.O1Passes.TAIL_RECURSION;
import static sysy.pipeline.O1Passes.UPGRADE_INTRINSICS;
import static sysy.pipeline.OrderingConstraint.followUp;
import static sysy.pipeline.OrderingConstraint.prerequisite;
import static sysy.pipeline.OrderingConstraint.strict;

import java.util.List;

/** The IR passes of {@code -O1}, whose output the lab is graded on. */
public final class O1PassTable implements PassTable {
    @Override
    public List<BuiltinPass> getPasses() {
        return new PassListBuilder()
                // SSA construction
                .add(PROMOTE, UPGRADE_INTRINSICS)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                // Calls
                .add(TAIL_RECURSION, INLINE_SMALL)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                // Loops
                .add(ROTATE_LOOPS)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                .add(HOIST, FORM_SELECTS, DELETE_LOOPS, REDUCE_STRENGTH)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                .add(HOIST)
                // Preparation for instruction selection
                .add(PREPARE_SELECTION, GROUP_LOOPS, ESTIMATE_BRANCHES, PREDICT_BRANCHES)
                .build();
    }

    /** Returns constraints that hold at {@code -O2} too. */
    @Override
    public List<OrderingConstraint> getConstraints() {
        return List.of(
                strict("promote", "simplify", "until mem2reg has run, every scalar is a load or a store"),
                strict("upgrade-intrinsics", "forward-loads", "a plain call of the runtime may write any global"),
                strict("tail-recursion", "inline-small", "a function that no longer calls itself can be inlined"),
                followUp("inline-small", "globals", "a function that was inlined everywhere is dead"),
                strict("rotate-loops", "delete-loops", "trip counts are computed from the test in the latch"),
                strict("rotate-loops", "reduce-strength", "trip counts are computed from the test in the latch"),
                prerequisite("hoist", "reduce-strength", "a step is recognized only if it is defined outside the loop"),
                followUp("reduce-strength", "dead-code", "the replaced counter and addresses are left unused"),
                strict(
                        "number-values",
                        "prepare-selection",
                        "GVN would merge the addresses and comparisons that were copied to their users"),
                strict(
                        "hoist",
                        "prepare-selection",
                        "LICM would hoist the addresses and comparisons that were copied to their users"),
                strict("clean-flow", "group-loops", "CFG simplification does not keep the block order"),
                strict(
                        "estimate-branches",
                        "predict-branches",
                        "the heuristic probability is a feature of the learned model"));
    }
}
