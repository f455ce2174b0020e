package sysy.reference.opt.idiom;

import java.util.List;
import sysy.ir.Builder;
import sysy.ir.Builtin;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.DeadCodeElimination;
import sysy.opt.LoopDeletion;
import sysy.opt.MemoryTransform;

/**
 * Loop idiom recognition: replaces a loop that fills or copies an array with {@code memset} or {@code memcpy}. The
 * call is much smaller than a vectorized loop with its remainder loops, but no faster, so only loops that are
 * entered once are replaced.
 */
public final class LoopIdiomRecognition implements MemoryTransform {
    private static final int BYTE_SPLAT_MULTIPLIER = 0x0101_0101;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        boolean changed = false;
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            boolean runsOnce = function.isMain() && loop.loop().depth() == 1;
            CountedLoop counted = runsOnce && loop.getBlocks().size() == 1
                    ? CountedLoop.of(loop, new InductionVariables(loop))
                    : null;
            changed |= counted != null && tryReplaceLoop(counted, aliasAnalysis);
        }
        if (changed) {
            DeadCodeElimination.removeDeadCode(function);
            new LoopDeletion().run(function, aliasAnalysis);
        }
    }

    private static boolean tryReplaceLoop(CountedLoop counted, AliasAnalysis aliasAnalysis) {
        CanonicalLoop loop = counted.loop();
        InductionVariables inductions = new InductionVariables(loop);
        List<Instruction> accesses = loop.getMemoryInstructions();
        if (accesses.isEmpty()
                || !accesses.stream()
                        .allMatch(instruction -> instruction.isAccess()
                                && new InductionStep(Type.WORD_BYTES, null)
                                        .equals(inductions.getStep(instruction.pointer())))) {
            return false;
        }
        Instruction store = accesses.getLast();
        Value value = store.operand(0);
        boolean isMemset = accesses.size() == 1
                && value instanceof Constant word
                && word.intValue() == (word.intValue() & 0xFF) * BYTE_SPLAT_MULTIPLIER;
        boolean isMemcpy = accesses.size() == 2
                && value == accesses.getFirst()
                && !aliasAnalysis.mayAlias(
                        UnderlyingObjects.findAll(store.pointer()),
                        UnderlyingObjects.findAll(accesses.getFirst().pointer()));
        if (!store.is(Op.STORE) || store.accessType().isVector() || !(isMemset || isMemcpy)) {
            return false;
        }
        Builder builder = loop.createPreheaderBuilder();
        Value byteCount =
                builder.binary(Op.MUL, builder.emit(Op.ZEXT, Type.I64, counted.emitTripCount()), Type.WORD_BYTES);
        Value source = isMemset
                ? Constant.ofInt(((Constant) value).intValue() & 0xFF)
                : inductions.emitInitialValue(accesses.getFirst().pointer());
        builder.call(
                isMemset ? Builtin.MEMSET : Builtin.MEMCPY,
                List.of(inductions.emitInitialValue(store.pointer()), source, byteCount));
        store.erase();
        return true;
    }
}
