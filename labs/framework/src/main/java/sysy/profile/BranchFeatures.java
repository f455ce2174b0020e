package sysy.profile;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.graph.Loops;
import sysy.ir.BasicBlock;
import sysy.ir.Call;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Terminator;
import sysy.ir.Value;

/**
 * Feature extraction for the {@link BranchModel}, from the IR alone.
 *
 * <p>A feature has a name and a value, whose sign is relative to the condition being true. A property of the first
 * target counts +1 and one of the second target -1; a comparison counts +1 and its negation -1. Inverting a branch
 * therefore negates every feature and complements the prediction. Each feature is added a second time, prefixed
 * with the branch's position in its loop, since the same test behaves differently in a latch and outside any loop.
 *
 * <p>The stored model refers to features by name, so renaming one requires updating the model.
 */
public final class BranchFeatures {
    /** The number of instructions scanned in a successor, which keeps the time per branch constant. */
    private static final int MAX_SCANNED_INSTRUCTIONS = 32;

    private final Terminator branch;
    private final Loops<BasicBlock> loops;
    private final @Nullable Loop<BasicBlock> loop;
    private final String loopPosition;
    private final Map<String, Double> features = new LinkedHashMap<>();

    private BranchFeatures(Terminator branch, Loops<BasicBlock> loops) {
        this.branch = branch;
        this.loops = loops;
        this.loop = loops.loopOf(branch.block());
        this.loopPosition = classifyLoopPosition();
    }

    /**
     * Returns the features of {@code branch} by name. One is its current probability, which should be the heuristic
     * estimate.
     */
    public static Map<String, Double> extractFeatures(Terminator branch, Loops<BasicBlock> loops) {
        BranchFeatures result = new BranchFeatures(branch, loops);
        double heuristicProbability = branch.probabilityOf(branch.target(0));
        result.addFeature("heuristics", StrictMath.log(heuristicProbability / (1 - heuristicProbability)));
        result.addConditionFeatures();
        result.addSuccessorFeatures(branch.target(0), 1);
        result.addSuccessorFeatures(branch.target(1), -1);
        return result.features;
    }

    private String classifyLoopPosition() {
        if (loop == null) {
            return "outside";
        } else if (loop.contains(branch.target(0)) && loop.contains(branch.target(1))) {
            return "inside";
        }
        return branch.targets().contains(loop.header()) ? "latch" : "exit";
    }

    private void addConditionFeatures() {
        if (!(branch.condition() instanceof Compare compare)) {
            addFeature("test-" + classifyValue(branch.condition()), 1);
            return;
        }
        boolean isNegative = compare.condition().compareTo(compare.condition().negated()) > 0;
        Condition canonical = isNegative ? compare.condition().negated() : compare.condition();
        String test = (compare.is(Op.FCMP) ? "f" : "") + canonical.name().toLowerCase(Locale.ROOT);
        int sign = isNegative ? -1 : 1;
        addFeature(test, sign);
        addFeature(test + "-to-" + classifyValue(compare.right()), sign);
        addFeature(test + "-of-" + classifyValue(compare.left()), sign);
        addFeature(test + "-of-" + classifyValue(compare.left()) + "-to-" + classifyValue(compare.right()), sign);
    }

    private void addSuccessorFeatures(BasicBlock successor, int sign) {
        if (loop != null && loop.contains(successor)) {
            addFeature("stays", sign);
            addFeature("stays-in-" + loop.header().role(), sign);
            addFeature(loop.children().isEmpty() ? "stays-in-innermost" : "stays-in-outer", sign);
            if (branch.condition() instanceof Compare compare) {
                addFeature("stays-by-" + classifyValue(compare.left()), sign);
                addFeature("stays-until-" + classifyValue(compare.right()), sign);
            }
        }
        BasicBlock next =
                successor.successors().size() == 1 ? successor.successors().getFirst() : successor;
        if (loops.depth(next) > loops.depth(branch.block())) {
            addFeature("enters-loop", sign);
        }
        if (loop != null && next == loop.header()) {
            addFeature("repeats", sign);
        }
        addFeature("ends-in-" + successor.terminator().op().name().toLowerCase(Locale.ROOT), sign);
        if (successor.onlyPredecessor() == null) {
            addFeature(
                    branch.otherTarget(successor).successors().contains(successor) ? "skips-the-other" : "joins", sign);
        } else {
            addFeature(successor.size() <= 2 ? "tiny" : successor.size() <= 8 ? "small" : "large", sign);
            findContentFeatures(successor).forEach(content -> addFeature(content, sign));
        }
    }

    private static Set<String> findContentFeatures(BasicBlock block) {
        Set<String> contents = new LinkedHashSet<>();
        Instruction instruction = block.first();
        for (int i = 0; i < MAX_SCANNED_INSTRUCTIONS && instruction != null; i++, instruction = instruction.next()) {
            if (instruction instanceof Call call) {
                contents.add(
                        call.callee() == block.function()
                                ? "recurses"
                                : call.callee() instanceof Function ? "calls" : "calls-runtime");
            } else if (instruction.isAccess()) {
                contents.add(instruction.is(Op.LOAD) ? "loads" : "stores");
            }
        }
        return contents;
    }

    private static String classifyValue(Value value) {
        if (value instanceof Constant constant) {
            long number = constant.value();
            if (constant.type().isFloat()) {
                return constant.isZero() ? "zero" : "float";
            }
            return number == 0
                    ? "zero"
                    : number < 0 ? "negative" : number <= 8 ? "few" : number <= 64 ? "some" : "many";
        }
        if (value instanceof Instruction instruction) {
            return switch (instruction.op()) {
                case LOAD -> instruction.pointer() instanceof Global ? "global" : "element";
                case ADD, SUB, ADDRESS -> "sum";
                case SREM, UREM -> "remainder";
                case AND, OR, CALL, PHI -> instruction.op().name().toLowerCase(Locale.ROOT);
                default -> "other";
            };
        }
        return value instanceof Parameter ? "parameter" : "other";
    }

    private void addFeature(String name, double value) {
        features.merge(name, value, Double::sum);
        features.merge(loopPosition + "/" + name, value, Double::sum);
    }
}
