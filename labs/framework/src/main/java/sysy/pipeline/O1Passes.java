package sysy.pipeline;

import sysy.opt.CodeGenPrepare;
import sysy.opt.DeadCodeElimination;
import sysy.opt.EarlyIfConversion;
import sysy.opt.GlobalOpt;
import sysy.opt.GlobalValueNumbering;
import sysy.opt.HeuristicBranchProbability;
import sysy.opt.InstCombine;
import sysy.opt.IntrinsicUpgrade;
import sysy.opt.LearnedBranchProbability;
import sysy.opt.LoopBlockOrdering;
import sysy.opt.LoopDeletion;
import sysy.opt.LoopInvariantCodeMotion;
import sysy.opt.LoopRotation;
import sysy.opt.LoopStrengthReduction;
import sysy.opt.Mem2Reg;
import sysy.opt.RedundantLoadElimination;
import sysy.opt.SimplifyCfg;
import sysy.opt.SmallFunctionInliner;
import sysy.opt.TailRecursionElimination;

/** The name, title and implementation of each IR pass of the framework. {@link O1PassTable} orders them. */
public final class O1Passes {
    public static final BuiltinPass PROMOTE =
            new BuiltinPass("promote", "Memory to register promotion (mem2reg)", new Mem2Reg());
    public static final BuiltinPass UPGRADE_INTRINSICS =
            new BuiltinPass("upgrade-intrinsics", "Intrinsic recognition", new IntrinsicUpgrade());
    public static final BuiltinPass GLOBALS = new BuiltinPass("globals", "Global optimization", new GlobalOpt());
    public static final BuiltinPass SIMPLIFY = new BuiltinPass("simplify", "Instruction combining", new InstCombine());
    public static final BuiltinPass CLEAN_FLOW = new BuiltinPass("clean-flow", "CFG simplification", new SimplifyCfg());
    public static final BuiltinPass NUMBER_VALUES =
            new BuiltinPass("number-values", "Global value numbering (GVN)", new GlobalValueNumbering());
    public static final BuiltinPass FORWARD_LOADS =
            new BuiltinPass("forward-loads", "Redundant load elimination", new RedundantLoadElimination());
    public static final BuiltinPass DEAD_CODE =
            new BuiltinPass("dead-code", "Dead code elimination (DCE)", new DeadCodeElimination());
    public static final BuiltinPass TAIL_RECURSION =
            new BuiltinPass("tail-recursion", "Tail recursion elimination", new TailRecursionElimination());
    public static final BuiltinPass INLINE_SMALL =
            new BuiltinPass("inline-small", "Inlining of small functions", new SmallFunctionInliner());
    public static final BuiltinPass ROTATE_LOOPS = new BuiltinPass("rotate-loops", "Loop rotation", new LoopRotation());
    public static final BuiltinPass HOIST =
            new BuiltinPass("hoist", "Loop-invariant code motion (LICM)", new LoopInvariantCodeMotion());
    public static final BuiltinPass FORM_SELECTS =
            new BuiltinPass("form-selects", "Early if-conversion", new EarlyIfConversion());
    public static final BuiltinPass DELETE_LOOPS = new BuiltinPass("delete-loops", "Loop deletion", new LoopDeletion());
    public static final BuiltinPass REDUCE_STRENGTH =
            new BuiltinPass("reduce-strength", "Loop strength reduction (LSR)", new LoopStrengthReduction());
    public static final BuiltinPass PREPARE_SELECTION =
            new BuiltinPass("prepare-selection", "Code generation preparation", new CodeGenPrepare());
    public static final BuiltinPass GROUP_LOOPS =
            new BuiltinPass("group-loops", "Loop block ordering", new LoopBlockOrdering());
    public static final BuiltinPass ESTIMATE_BRANCHES =
            new BuiltinPass("estimate-branches", "Heuristic branch probabilities", new HeuristicBranchProbability());
    public static final BuiltinPass PREDICT_BRANCHES =
            new BuiltinPass("predict-branches", "Learned branch probabilities", new LearnedBranchProbability());

    private O1Passes() {}
}
