package sysy.reference.opt.ipo;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.graph.FlowGraph;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Call;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.PassFailure;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CallGraph;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.transform.CfgUpdater;

/**
 * Memoization: caches the results of a side-effect-free function that makes several recursive calls with arguments
 * close to its own, since such calls are likely to have overlapping subproblems.
 *
 * <p>The table is direct-mapped and has a fixed size, so a collision costs only a recomputation. An entry holds the
 * arguments, the result and an epoch. If the function reads memory, every non-recursive call increments the epoch,
 * which invalidates all entries, because memory may have changed since the previous call.
 */
public final class Memoization implements ProgramTransform {
    private static final int MAX_KEYS = 3;
    private static final int INDEX_BITS = 14;

    /**
     * 2^32 divided by the golden ratio: Fibonacci hashing spreads consecutive keys evenly (Knuth, volume 3, section
     * 6.4).
     */
    private static final int MULTIPLIER = 0x9E37_79B1;

    @Override
    public void run(Program program) {
        AliasAnalysis aliasAnalysis = new AliasAnalysis(program);
        CallGraph callGraph = new CallGraph(program);
        PassFailure.forEachFunction(program, function -> {
            List<Call> calls = CallGraph.findSelfCalls(function);
            if (!calls.isEmpty() && aliasAnalysis.getEffects(function).isReadOnly() && isProfitable(function, calls)) {
                MemoTable table = new MemoTable(
                        function, program, aliasAnalysis.getEffects(function).isPure());
                table.instrumentFunction(calls);
                callGraph.getCallsTo(function).forEach(table::emitEpochIncrement);
            }
        });
    }

    private static boolean isProfitable(Function function, List<Call> calls) {
        int keyCount = getKeyParameters(function).size();
        if (function.returnType() == Type.VOID || function.isMain() || keyCount == 0 || keyCount > MAX_KEYS) {
            return false;
        }
        CfgAnalyses cfg = CfgAnalyses.of(function);
        boolean isTreeRecursive = false;
        for (Call call : calls) {
            for (Parameter parameter : function.parameters()) {
                Value argument = call.operand(parameter.index());
                if (parameter.type() == Type.PTR ? argument != parameter : !isLikelyToRepeat(argument, true)) {
                    return false;
                }
            }
            isTreeRecursive |= cfg.loops().depth(call.block()) > 0
                    || calls.stream().anyMatch(other -> other != call && cfg.dominates(other.block(), call.block()));
        }
        return isTreeRecursive;
    }

    /**
     * Returns whether the recursive {@code argument} is likely to recur in other calls. A value loaded from an
     * array indicates a tree traversal, and a midpoint indicates divide and conquer; neither has overlapping
     * subproblems.
     */
    private static boolean isLikelyToRepeat(Value argument, boolean mayRecurse) {
        if (!(argument instanceof Instruction instruction)) {
            return true;
        }
        return switch (instruction.op()) {
            case PHI, CALL -> true;
            case ADD, SUB, FADD, FSUB ->
                instruction.operand(1) instanceof Parameter
                        || !(instruction.operand(0) instanceof Instruction)
                        || (mayRecurse && isLikelyToRepeat(instruction.operand(0), false));
            case SDIV -> instruction.operand(0) instanceof Parameter;
            default -> false;
        };
    }

    private static List<Parameter> getKeyParameters(Function function) {
        return function.parameters().stream()
                .filter(parameter -> parameter.type() != Type.PTR)
                .toList();
    }

    /** The memo table of one function. An entry consists of the epoch, the keys and the result, one word each. */
    private static final class MemoTable {
        private final Function function;
        private final List<Parameter> keys;
        private final int wordsPerEntry;
        private final Global entries;
        private final @Nullable Global epoch;

        MemoTable(Function function, Program program, boolean isPure) {
            this.function = function;
            keys = getKeyParameters(function);
            wordsPerEntry = keys.size() <= 2 ? 4 : 8;
            entries = new Global("memo." + function.symbol(), Type.I32, (long) wordsPerEntry << INDEX_BITS);
            program.globals().add(entries);
            epoch = isPure ? null : new Global("epoch." + function.symbol(), Type.I32, 1);
            if (epoch != null) {
                program.globals().add(epoch);
            }
        }

        void emitEpochIncrement(Call call) {
            if (epoch != null && call.block().function() != function) {
                Builder builder = Builder.before(call);
                builder.store(builder.binary(Op.ADD, builder.load(Type.I32, epoch), 1), epoch);
            }
        }

        /**
         * Inserts the table lookup after the base cases, in a block that dominates the recursive {@code calls}, and
         * a table update before each return reachable from that block.
         */
        void instrumentFunction(List<Call> calls) {
            CfgAnalyses cfg = CfgAnalyses.of(function);
            BasicBlock start = calls.getFirst().block();
            for (Call call : calls) {
                start = cfg.dominators().commonDominator(start, call.block());
            }
            while (cfg.loops().depth(start) > 0) {
                start = requireNonNull(cfg.dominators().immediate(start));
            }
            List<BasicBlock> fromStart = new ArrayList<>(function.blocks());
            Collections.swap(fromStart, 0, fromStart.indexOf(start));
            for (BasicBlock block :
                    FlowGraph.of(fromStart, BasicBlock::successors).reversePostorder()) {
                if (block.terminator().is(Op.RETURN)) {
                    emitEntryStore(block.terminator());
                }
            }
            emitLookup(start);
        }

        private void emitEntryStore(Terminator exit) {
            Builder builder = Builder.before(exit);
            List<Value> contents = emitTags(builder);
            Value entry = emitEntryAddress(builder, contents);
            contents.add(emitBitcastToInt(builder, exit.operand(0)));
            for (int i = 0; i < contents.size(); i++) {
                builder.store(contents.get(i), emitWordAddress(builder, entry, i));
            }
        }

        private void emitLookup(BasicBlock block) {
            BasicBlock miss = CfgUpdater.splitBlock(block.firstAfterPhis(), "miss");
            Builder builder = Builder.appendingTo(block, miss.first().line());
            for (Instruction instruction : miss) {
                if (instruction instanceof Alloca) {
                    block.append(instruction);
                }
            }
            List<Value> tags = emitTags(builder);
            Value entry = emitEntryAddress(builder, tags);
            for (int i = 0; i < tags.size(); i++) {
                BasicBlock next = function.addBlock("hit");
                Value stored = builder.load(Type.I32, emitWordAddress(builder, entry, i));
                builder.branch(builder.compare(Condition.EQ, stored, tags.get(i)), next, miss);
                builder = Builder.appendingTo(next, miss.first().line());
            }
            Value result = builder.load(Type.I32, emitWordAddress(builder, entry, tags.size()));
            builder.ret(function.returnType().isFloat() ? builder.emit(Op.BITCAST, Type.FLOAT, result) : result);
        }

        private List<Value> emitTags(Builder builder) {
            List<Value> tags = new ArrayList<>();
            tags.add(epoch == null ? Constant.ofInt(1) : builder.load(Type.I32, epoch));
            keys.forEach(key -> tags.add(emitBitcastToInt(builder, key)));
            return tags;
        }

        private Value emitEntryAddress(Builder builder, List<Value> tags) {
            Value hash = Constant.ofInt(0);
            for (Value key : tags.subList(1, tags.size())) {
                // Float keys differ in their high bits; the shift moves those down, where the multiplication
                // spreads them.
                Value mixed = builder.binary(Op.XOR, key, builder.binary(Op.LSHR, hash, Short.SIZE));
                hash = builder.binary(Op.MUL, builder.binary(Op.ADD, hash, mixed), MULTIPLIER);
            }
            Value index = builder.binary(Op.LSHR, hash, Integer.SIZE - INDEX_BITS);
            return builder.address(entries, index, (long) wordsPerEntry * Type.WORD_BYTES);
        }

        private static Value emitWordAddress(Builder builder, Value entry, int index) {
            return builder.offset(entry, (long) index * Type.WORD_BYTES);
        }

        private static Value emitBitcastToInt(Builder builder, Value value) {
            return value.type().isFloat() ? builder.emit(Op.BITCAST, Type.I32, value) : value;
        }
    }
}
