package sysy.reference.opt.ipo;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Program;
import sysy.ir.Type;
import sysy.ir.analysis.MemoryLocation;

/**
 * Constant array promotion: replaces a local array with a read-only global if all its writes store constants and
 * are in one block, where they precede all its loads. A load in any other block reads either those constants or an
 * undefined value.
 */
final class ConstantArrayPromotion {
    private final Program program;
    private final Set<String> globalNames = new HashSet<>();
    private final Map<Instruction, Integer> positions = new HashMap<>();
    private int nextSuffix;

    ConstantArrayPromotion(Program program) {
        this.program = program;
        program.globals().forEach(global -> globalNames.add(global.name()));
    }

    void promoteIfConstant(Alloca array, ObjectUses uses) {
        if (uses.stores().isEmpty()
                || !uses.hasOnlyZeroingMemsets(array)
                || !uses.stores().stream().allMatch(store -> isConstantStore(store, array))) {
            return;
        }
        List<Instruction> writers = uses.getWriters();
        BasicBlock block = writers.getFirst().block();
        if (writers.stream().allMatch(writer -> writer.block() == block)) {
            writers.sort(Comparator.comparingInt(this::getPosition));
            int lastWritePosition = getPosition(writers.getLast());
            if (uses.loads().stream()
                    .noneMatch(load -> load.block() == block && getPosition(load) < lastWritePosition)) {
                promoteToGlobal(array, writers);
            }
        }
    }

    private static boolean isConstantStore(Instruction store, Alloca array) {
        return store.operand(0) instanceof Constant value
                && value.type() == array.element()
                && MemoryLocation.of(store).isDereferenceable();
    }

    /**
     * Returns the index of {@code instruction} in its block. Each block is numbered once and the indices are
     * cached.
     */
    private int getPosition(Instruction instruction) {
        if (!positions.containsKey(instruction)) {
            int position = 0;
            for (Instruction blockInstruction : instruction.block()) {
                positions.put(blockInstruction, position++);
            }
        }
        return requireNonNull(positions.get(instruction));
    }

    private void promoteToGlobal(Alloca array, List<Instruction> writers) {
        while (!globalNames.add("table." + nextSuffix)) {
            nextSuffix++;
        }
        Global global = new Global("table." + nextSuffix, array.element(), array.length());
        for (Instruction writer : writers) {
            if (writer.is(Op.STORE)) {
                global.setInitialValue(
                        MemoryLocation.of(writer).offset() / Type.WORD_BYTES, (Constant) writer.operand(0));
            } else {
                List.copyOf(global.initialValues().keySet())
                        .forEach(index -> global.setInitialValue(index, Constant.zero(array.element())));
            }
            writer.erase();
        }
        global.markReadOnly();
        program.globals().add(global);
        array.replaceWith(global);
    }
}
