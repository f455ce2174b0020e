package sysy.reference.opt;

import static sysy.pipeline.O1Passes.DEAD_CODE;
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
import static sysy.reference.opt.O2Passes.ACCUMULATE_RECURSION;
import static sysy.reference.opt.O2Passes.CARRY_LOADS;
import static sysy.reference.opt.O2Passes.CARRY_STORES;
import static sysy.reference.opt.O2Passes.CLOSE_FORMS;
import static sysy.reference.opt.O2Passes.CONVERT_IFS;
import static sysy.reference.opt.O2Passes.COUNT_STRIDES;
import static sysy.reference.opt.O2Passes.DEAD_STORES;
import static sysy.reference.opt.O2Passes.FUSE;
import static sysy.reference.opt.O2Passes.HOIST_LOOPS;
import static sysy.reference.opt.O2Passes.HOIST_TRACES;
import static sysy.reference.opt.O2Passes.INLINE;
import static sysy.reference.opt.O2Passes.INLINE_BASE_CASES;
import static sysy.reference.opt.O2Passes.INLINE_RECURSION;
import static sysy.reference.opt.O2Passes.INTERCHANGE;
import static sysy.reference.opt.O2Passes.LOWER_FILLS;
import static sysy.reference.opt.O2Passes.MEMOIZE;
import static sysy.reference.opt.O2Passes.MERGE_BOUNDS;
import static sysy.reference.opt.O2Passes.MERGE_TWINS;
import static sysy.reference.opt.O2Passes.NUMBER_PHIS;
import static sysy.reference.opt.O2Passes.PARTIAL_LOADS;
import static sysy.reference.opt.O2Passes.PARTIAL_REDUNDANCY;
import static sysy.reference.opt.O2Passes.PEEL;
import static sysy.reference.opt.O2Passes.PROMOTE_MEMORY;
import static sysy.reference.opt.O2Passes.PROPAGATE_ARGUMENTS;
import static sysy.reference.opt.O2Passes.REASSOCIATE;
import static sysy.reference.opt.O2Passes.RECOGNIZE_BITS;
import static sysy.reference.opt.O2Passes.RECOGNIZE_FILLS;
import static sysy.reference.opt.O2Passes.REDUCE_REMAINDERS;
import static sysy.reference.opt.O2Passes.REPLACE_OBJECTS;
import static sysy.reference.opt.O2Passes.ROTATE_TO_COUNTERS;
import static sysy.reference.opt.O2Passes.SHARE_ADDRESSES;
import static sysy.reference.opt.O2Passes.SHORTEN_RECURRENCES;
import static sysy.reference.opt.O2Passes.SINK;
import static sysy.reference.opt.O2Passes.SINK_ADDRESSES;
import static sysy.reference.opt.O2Passes.SINK_FILLS;
import static sysy.reference.opt.O2Passes.SPECIALIZE;
import static sysy.reference.opt.O2Passes.SPECULATE_LOADS;
import static sysy.reference.opt.O2Passes.SPLIT_LOOPS;
import static sysy.reference.opt.O2Passes.THREAD_JUMPS;
import static sysy.reference.opt.O2Passes.UNROLL;
import static sysy.reference.opt.O2Passes.UNROLL_AND_JAM;
import static sysy.reference.opt.O2Passes.UNROLL_FULLY;
import static sysy.reference.opt.O2Passes.UNSWITCH;
import static sysy.reference.opt.O2Passes.USE_RANGES;
import static sysy.reference.opt.O2Passes.VECTORIZE;
import static sysy.reference.opt.O2Passes.VERSION_SIGNS;

import com.google.auto.service.AutoService;
import java.util.List;
import sysy.pipeline.BuiltinPass;
import sysy.pipeline.O1PassTable;
import sysy.pipeline.OrderingConstraint;
import sysy.pipeline.PassListBuilder;
import sysy.pipeline.PassTable;

/** The IR passes of {@code -O2}. */
@AutoService(PassTable.class)
public final class O2PassTable implements PassTable {
    @Override
    public List<BuiltinPass> getPasses() {
        return new PassListBuilder()
                // SSA construction
                .add(PROMOTE, UPGRADE_INTRINSICS)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                // Interprocedural optimization
                .add(REPLACE_OBJECTS, PROPAGATE_ARGUMENTS, TAIL_RECURSION, INLINE_SMALL)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                .add(REASSOCIATE, SINK_FILLS, MEMOIZE, ACCUMULATE_RECURSION, ESTIMATE_BRANCHES, INLINE)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS, NUMBER_PHIS)
                .add(SPECIALIZE, PROPAGATE_ARGUMENTS, REPLACE_OBJECTS)
                .add(USE_RANGES, THREAD_JUMPS, MERGE_TWINS)
                // Loop nests, while each loop still has its test at the top
                .add(HOIST, INTERCHANGE, FUSE, ROTATE_TO_COUNTERS, ROTATE_LOOPS)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS, NUMBER_PHIS)
                // Removal of whole loops
                .add(REASSOCIATE, HOIST, PROMOTE_MEMORY, PEEL, THREAD_JUMPS, PARTIAL_LOADS, NUMBER_PHIS)
                .add(FORM_SELECTS, CLOSE_FORMS, DELETE_LOOPS, RECOGNIZE_BITS, VERSION_SIGNS, UNROLL_FULLY)
                .addCleanup(SHARE_ADDRESSES, NUMBER_VALUES, FORWARD_LOADS, NUMBER_PHIS)
                // Removal of branches from loop bodies
                .add(DEAD_STORES, REPLACE_OBJECTS, REASSOCIATE, HOIST, HOIST_LOOPS, USE_RANGES)
                .add(UNSWITCH, SPLIT_LOOPS, CONVERT_IFS, CLOSE_FORMS, DELETE_LOOPS, UNROLL_FULLY)
                .add(INLINE_BASE_CASES, INLINE_RECURSION)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS, NUMBER_PHIS)
                .add(REPLACE_OBJECTS, REASSOCIATE, HOIST, PROMOTE_MEMORY, CONVERT_IFS, SPECULATE_LOADS)
                .add(DELETE_LOOPS, USE_RANGES, REDUCE_REMAINDERS, UNROLL_AND_JAM)
                .addCleanup(SHARE_ADDRESSES, NUMBER_VALUES, FORWARD_LOADS)
                // Vectorization
                .add(REPLACE_OBJECTS, HOIST, PARTIAL_LOADS, NUMBER_PHIS)
                .add(RECOGNIZE_FILLS, CARRY_STORES, SHORTEN_RECURRENCES, VECTORIZE)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                // Unrolling and strength reduction
                .add(DEAD_STORES, HOIST, UNROLL_AND_JAM, CARRY_LOADS, SHORTEN_RECURRENCES)
                .add(MERGE_BOUNDS, COUNT_STRIDES, UNROLL)
                .add(SHARE_ADDRESSES, NUMBER_VALUES, FORWARD_LOADS, NUMBER_PHIS, DEAD_CODE)
                .add(SINK_ADDRESSES, REDUCE_STRENGTH, LOWER_FILLS)
                .addCleanup(NUMBER_VALUES, FORWARD_LOADS)
                .add(DEAD_STORES, HOIST, PARTIAL_REDUNDANCY, SINK, SINK_ADDRESSES)
                // Preparation for instruction selection
                .add(PREPARE_SELECTION, GROUP_LOOPS, ESTIMATE_BRANCHES, PREDICT_BRANCHES, HOIST_TRACES)
                .build();
    }

    /** Returns the constraints in addition to those of {@link O1PassTable}. */
    @Override
    public List<OrderingConstraint> getConstraints() {
        return List.of(
                strict(
                        "memoise",
                        "accumulate-recursion",
                        "accumulation would turn one of the two recursive calls into a loop"),
                prerequisite("estimate-branches", "inline", "the inliner weighs each call by its block frequency"),
                followUp("specialise", "propagate-arguments", "a specialized copy gets its constants from its callers"),
                prerequisite("hoist", "interchange", "the inner loop's bounds must be defined outside the nest"),
                strict("interchange", "rotate-loops", "interchange needs each loop's only test in its header"),
                strict("fuse", "rotate-loops", "fusion needs each loop's only test in its header"),
                strict("rotate-to-counters", "rotate-loops", "it only prepares a loop for rotation"),
                followUp(
                        "close-forms",
                        "delete-loops",
                        "a loop is often empty once its final values are computed outside"),
                followUp("version-signs", "use-ranges", "range propagation is what removes the sign corrections"),
                followUp("unroll-fully", "replace-objects", "unrolling makes subscripts constant"),
                strict("close-forms", "reduce-remainders", "a modular sum is recognized by its remainder"),
                strict("split-loops", "vectorise", "splitting removes tests and overlaps that stop vectorization"),
                strict("recognise-fills", "vectorise", "a vector loop is not recognized as a fill"),
                strict(
                        "carry-stores",
                        "vectorise",
                        "a value that passes through memory to the next iteration must be seen as a recurrence"),
                strict("vectorise", "carry-loads", "a carried value stops vectorization, and a vector load is cheaper"),
                strict("vectorise", "unroll", "vector loops are unrolled too, and unrolled ones cannot be vectorized"),
                strict("count-strides", "unroll", "only a counted loop is unrolled"),
                strict("split-loops", "merge-bounds", "index set splitting does not understand unsigned comparisons"),
                followUp("unroll", "share-addresses", "the copies of an address differ by constants"),
                strict("unroll", "reduce-strength", "one pointer then serves all the copies of the body"),
                strict("predict-branches", "hoist-traces", "code moves above a branch according to its probability"));
    }
}
