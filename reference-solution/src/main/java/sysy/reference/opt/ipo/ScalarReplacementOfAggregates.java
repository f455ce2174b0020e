package sysy.reference.opt.ipo;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import sysy.ir.Alloca;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.PassFailure;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CallGraph;
import sysy.ir.analysis.MemoryLocation;
import sysy.opt.Mem2Reg;

/**
 * Scalar replacement of aggregates (SROA), for memory objects that do not escape. An object that is never read has
 * its stores removed. An object with only constant indices is split into scalars that mem2reg promotes to SSA
 * values, if it is a local or a global that only {@code main} accesses. Any other local array is passed to
 * {@link ConstantArrayPromotion}.
 */
public final class ScalarReplacementOfAggregates implements ProgramTransform {
    private static final int MAX_ELEMENTS = 128;

    @Override
    public void run(Program program) {
        ConstantArrayPromotion constantArrayPromotion = new ConstantArrayPromotion(program);
        PassFailure.forEachFunction(program, function -> {
            List<Value> objects = new ArrayList<>(function.entry().instructions());
            objects.removeIf(value -> !(value instanceof Alloca));
            if (function.isMain()) {
                objects.addAll(program.globals());
            }
            boolean runsOnce = function.isMain() && !CallGraph.isRecursive(function);
            boolean changed = false;
            for (Value object : objects) {
                ObjectUses uses = ObjectUses.of(object);
                if (uses.escapes()) {
                    continue;
                }
                if (uses.loads().isEmpty()) {
                    uses.getWriters().forEach(Instruction::erase);
                } else if ((runsOnce || object instanceof Alloca) && canSplit(object, uses, function)) {
                    splitIntoScalars(object, uses, function);
                    changed = true;
                } else if (object instanceof Alloca array) {
                    constantArrayPromotion.promoteIfConstant(array, uses);
                }
            }
            if (changed) {
                new Mem2Reg().run(function);
            }
        });
    }

    private static boolean canSplit(Value object, ObjectUses uses, Function function) {
        return MemoryLocation.getObjectSize(object) <= MAX_ELEMENTS * Type.WORD_BYTES
                && uses.hasOnlyZeroingMemsets(object)
                && uses.getAccesses().stream()
                        .allMatch(access -> access.block().function() == function
                                && MemoryLocation.of(access).base().equals(object)
                                && MemoryLocation.of(access).bytes() == Type.WORD_BYTES);
    }

    private static void splitIntoScalars(Value object, ObjectUses uses, Function function) {
        Builder entryBuilder = Builder.before(function.entry().first());
        Map<Long, Alloca> elements = new TreeMap<>();
        for (Instruction access : uses.getAccesses()) {
            long index = MemoryLocation.of(access).offset() / Type.WORD_BYTES;
            Alloca element = elements.computeIfAbsent(index, key -> entryBuilder.alloca(access.accessType(), 1));
            access.setPointer(element);
        }
        elements.forEach((index, element) -> {
            if (object instanceof Global global) {
                entryBuilder.store(global.initialValue(index), element);
            }
            uses.memsets().forEach(memset -> Builder.before(memset).store(Constant.zero(element.element()), element));
        });
        uses.memsets().forEach(Instruction::erase);
    }
}
