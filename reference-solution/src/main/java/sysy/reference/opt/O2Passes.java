package sysy.reference.opt;

import sysy.pipeline.BuiltinPass;
import sysy.reference.opt.idiom.BitwiseIdiomRecognition;
import sysy.reference.opt.idiom.LoopIdiomRecognition;
import sysy.reference.opt.idiom.MemsetExpansion;
import sysy.reference.opt.idiom.MemsetSinking;
import sysy.reference.opt.ipo.AccumulatorIntroduction;
import sysy.reference.opt.ipo.FunctionSpecialization;
import sysy.reference.opt.ipo.Inliner;
import sysy.reference.opt.ipo.InterproceduralConstantPropagation;
import sysy.reference.opt.ipo.Memoization;
import sysy.reference.opt.ipo.PartialInlining;
import sysy.reference.opt.ipo.RecursiveInliner;
import sysy.reference.opt.ipo.ScalarReplacementOfAggregates;
import sysy.reference.opt.loop.CountedExitRotation;
import sysy.reference.opt.loop.FinalValueReplacement;
import sysy.reference.opt.loop.FullUnrolling;
import sysy.reference.opt.loop.InvariantLoopHoisting;
import sysy.reference.opt.loop.LoadSpeculation;
import sysy.reference.opt.loop.LoopPeeling;
import sysy.reference.opt.loop.LoopScalarPromotion;
import sysy.reference.opt.loop.LoopUnswitching;
import sysy.reference.opt.loop.NonNegativeLoopVersioning;
import sysy.reference.opt.loop.PartialUnrolling;
import sysy.reference.opt.loop.PredictiveCommoning;
import sysy.reference.opt.loop.RecurrenceReassociation;
import sysy.reference.opt.loop.TripCountCanonicalization;
import sysy.reference.opt.loopnest.BaseAddressCse;
import sysy.reference.opt.loopnest.IndexSetSplitting;
import sysy.reference.opt.loopnest.LoopFusion;
import sysy.reference.opt.loopnest.LoopInterchange;
import sysy.reference.opt.loopnest.UnrollAndJam;
import sysy.reference.opt.range.RangeCheckMerging;
import sysy.reference.opt.range.RemainderStrengthReduction;
import sysy.reference.opt.range.ValueRangePropagation;
import sysy.reference.opt.scalar.AddressSinking;
import sysy.reference.opt.scalar.CodeSinking;
import sysy.reference.opt.scalar.DeadStoreElimination;
import sysy.reference.opt.scalar.IfConversion;
import sysy.reference.opt.scalar.JumpThreading;
import sysy.reference.opt.scalar.LoadPre;
import sysy.reference.opt.scalar.OptimisticValueNumbering;
import sysy.reference.opt.scalar.Reassociation;
import sysy.reference.opt.scalar.ScalarPre;
import sysy.reference.opt.scalar.SinkCommonCode;
import sysy.reference.opt.scalar.TraceHoisting;
import sysy.reference.opt.vectorize.LoopVectorizer;

/** The name, title and implementation of each IR pass that {@code -O2} adds. {@link O2PassTable} orders them. */
final class O2Passes {
    static final BuiltinPass REPLACE_OBJECTS = new BuiltinPass(
            "replace-objects", "Scalar replacement of aggregates (SROA)", new ScalarReplacementOfAggregates());
    static final BuiltinPass PROPAGATE_ARGUMENTS = new BuiltinPass(
            "propagate-arguments", "Interprocedural constant propagation", new InterproceduralConstantPropagation());
    static final BuiltinPass SPECIALIZE =
            new BuiltinPass("specialise", "Function specialization", new FunctionSpecialization());
    static final BuiltinPass INLINE = new BuiltinPass("inline", "Cost-based inlining", new Inliner());
    static final BuiltinPass ACCUMULATE_RECURSION =
            new BuiltinPass("accumulate-recursion", "Accumulator introduction", new AccumulatorIntroduction());
    static final BuiltinPass INLINE_BASE_CASES =
            new BuiltinPass("inline-base-cases", "Partial inlining", new PartialInlining());
    static final BuiltinPass INLINE_RECURSION =
            new BuiltinPass("inline-recursion", "Recursive inlining", new RecursiveInliner());
    static final BuiltinPass MEMOIZE = new BuiltinPass("memoise", "Memoization", new Memoization());
    static final BuiltinPass USE_RANGES =
            new BuiltinPass("use-ranges", "Value range propagation (VRP)", new ValueRangePropagation());
    static final BuiltinPass REDUCE_REMAINDERS =
            new BuiltinPass("reduce-remainders", "Remainder strength reduction", new RemainderStrengthReduction());
    static final BuiltinPass MERGE_BOUNDS =
            new BuiltinPass("merge-bounds", "Range check merging", new RangeCheckMerging());
    static final BuiltinPass REASSOCIATE = new BuiltinPass("reassociate", "Reassociation", new Reassociation());
    static final BuiltinPass NUMBER_PHIS =
            new BuiltinPass("number-phis", "Optimistic value numbering", new OptimisticValueNumbering());
    static final BuiltinPass MERGE_TWINS = new BuiltinPass("merge-twins", "Common code sinking", new SinkCommonCode());
    static final BuiltinPass PARTIAL_LOADS =
            new BuiltinPass("partial-loads", "Partial redundancy elimination of loads", new LoadPre());
    static final BuiltinPass PARTIAL_REDUNDANCY =
            new BuiltinPass("partial-redundancy", "Partial redundancy elimination (PRE)", new ScalarPre());
    static final BuiltinPass DEAD_STORES =
            new BuiltinPass("dead-stores", "Dead store elimination (DSE)", new DeadStoreElimination());
    static final BuiltinPass THREAD_JUMPS = new BuiltinPass("thread-jumps", "Jump threading", new JumpThreading());
    static final BuiltinPass CONVERT_IFS = new BuiltinPass("convert-ifs", "If-conversion", new IfConversion());
    static final BuiltinPass SINK = new BuiltinPass("sink", "Code sinking", new CodeSinking());
    static final BuiltinPass SINK_ADDRESSES =
            new BuiltinPass("sink-addresses", "Address sinking", new AddressSinking());
    static final BuiltinPass HOIST_TRACES = new BuiltinPass("hoist-traces", "Trace scheduling", new TraceHoisting());
    static final BuiltinPass PROMOTE_MEMORY =
            new BuiltinPass("promote-memory", "Loop scalar promotion", new LoopScalarPromotion());
    static final BuiltinPass CARRY_LOADS =
            new BuiltinPass("carry-loads", "Predictive commoning", new PredictiveCommoning(/* storesOnly= */ false));
    static final BuiltinPass CARRY_STORES = new BuiltinPass(
            "carry-stores",
            "Store-to-load forwarding across iterations",
            new PredictiveCommoning(/* storesOnly= */ true));
    static final BuiltinPass UNSWITCH = new BuiltinPass("unswitch", "Loop unswitching", new LoopUnswitching());
    static final BuiltinPass PEEL = new BuiltinPass("peel", "Loop peeling", new LoopPeeling());
    static final BuiltinPass HOIST_LOOPS =
            new BuiltinPass("hoist-loops", "Invariant loop hoisting", new InvariantLoopHoisting());
    static final BuiltinPass CLOSE_FORMS =
            new BuiltinPass("close-forms", "Final value replacement", new FinalValueReplacement());
    static final BuiltinPass VERSION_SIGNS = new BuiltinPass(
            "version-signs", "Loop versioning for non-negative dividends", new NonNegativeLoopVersioning());
    static final BuiltinPass SPECULATE_LOADS =
            new BuiltinPass("speculate-loads", "Load speculation", new LoadSpeculation());
    static final BuiltinPass SHORTEN_RECURRENCES =
            new BuiltinPass("shorten-recurrences", "Recurrence reassociation", new RecurrenceReassociation());
    static final BuiltinPass UNROLL_FULLY = new BuiltinPass("unroll-fully", "Full loop unrolling", new FullUnrolling());
    static final BuiltinPass UNROLL = new BuiltinPass("unroll", "Partial loop unrolling", new PartialUnrolling());
    static final BuiltinPass ROTATE_TO_COUNTERS =
            new BuiltinPass("rotate-to-counters", "Rotation to a counted exit", new CountedExitRotation());
    static final BuiltinPass COUNT_STRIDES =
            new BuiltinPass("count-strides", "Trip count canonicalization", new TripCountCanonicalization());
    static final BuiltinPass INTERCHANGE = new BuiltinPass("interchange", "Loop interchange", new LoopInterchange());
    static final BuiltinPass FUSE = new BuiltinPass("fuse", "Loop fusion", new LoopFusion());
    static final BuiltinPass UNROLL_AND_JAM = new BuiltinPass("unroll-and-jam", "Unroll-and-jam", new UnrollAndJam());
    static final BuiltinPass SPLIT_LOOPS =
            new BuiltinPass("split-loops", "Index set splitting", new IndexSetSplitting());
    static final BuiltinPass SHARE_ADDRESSES =
            new BuiltinPass("share-addresses", "Base address CSE", new BaseAddressCse());
    static final BuiltinPass VECTORIZE = new BuiltinPass("vectorise", "Loop vectorization", new LoopVectorizer());
    static final BuiltinPass RECOGNIZE_FILLS =
            new BuiltinPass("recognise-fills", "Loop idiom recognition", new LoopIdiomRecognition());
    static final BuiltinPass SINK_FILLS = new BuiltinPass("sink-fills", "Memset sinking", new MemsetSinking());
    static final BuiltinPass LOWER_FILLS = new BuiltinPass("lower-fills", "Memset expansion", new MemsetExpansion());
    static final BuiltinPass RECOGNIZE_BITS =
            new BuiltinPass("recognise-bits", "Bitwise idiom recognition", new BitwiseIdiomRecognition());

    private O2Passes() {}
}
