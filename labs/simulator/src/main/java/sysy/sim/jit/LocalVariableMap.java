package sysy.sim.jit;

import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LALOAD;
import static org.objectweb.asm.Opcodes.LASTORE;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.POP;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import sysy.sim.interpreter.MachineState;
import sysy.sim.uop.TranslatedProgram;
import sysy.sim.uop.Uop;

/**
 * Maps cells to the JVM locals of a compiled region, and emits the side exits that write them back to the machine.
 */
final class LocalVariableMap {
    static final int BUDGET = 1;
    static final int RESERVE = 2;
    static final int REMAINING = 3;
    static final int SCRATCH = 4;

    /** Two ints, or one long. */
    static final int WORDS = 5;

    static final int SAVED = 7;
    static final int SAVED_SIZE = 8;
    private static final int FIRST_FREE = 9;

    /** Entered with the next micro-operation's index on the JVM's stack. */
    final Label epilogue = new Label();

    private final MachineState machine;
    private final TranslatedProgram code;
    private final RegionClass regionClass;
    private final MethodVisitor method;
    private final Map<Integer, Integer> locals = new HashMap<>();
    private final Map<Integer, Integer> indexLocals = new HashMap<>();
    private final Map<Integer, Label> exits = new TreeMap<>();
    private final Map<Integer, Label> handlers = new HashMap<>();

    LocalVariableMap(MachineState machine, RegionClass regionClass) {
        this.machine = machine;
        this.code = machine.code;
        this.regionClass = regionClass;
        this.method = regionClass.method;
    }

    void load(int cell) {
        if (cell == Uop.ZERO) {
            method.visitInsn(LCONST_0);
        } else if (code.constants().get(cell)) {
            method.visitLdcInsn(machine.cells[cell]);
        } else {
            method.visitVarInsn(LLOAD, getLocal(cell));
        }
    }

    /** Pushes the low word of a cell as an int. */
    void loadWord(int cell) {
        if (code.constants().get(cell)) {
            method.visitLdcInsn((int) machine.cells[cell]);
        } else {
            load(cell);
            method.visitInsn(L2I);
        }
    }

    /** Returns the JVM local that caches the flat memory index of the address in {@code cell}. */
    int getIndexLocal(int cell) {
        return indexLocals.computeIfAbsent(cell, _ -> getNextFreeLocal());
    }

    void store(int cell) {
        method.visitVarInsn(LSTORE, getLocal(cell));
    }

    /** Copies a cell from the machine. */
    void fetchCell(int cell) {
        regionClass.pushConstant(machine.cells);
        method.visitLdcInsn(cell);
        method.visitInsn(LALOAD);
        store(cell);
    }

    /** Returns the label of the side exit that resumes interpretation at micro-op {@code pc}. */
    Label getExitLabel(int pc) {
        return exits.computeIfAbsent(pc, _ -> new Label());
    }

    /** Turns the JVM's array bounds check into a side exit at {@code pc}, from here up to the returned label. */
    Label exitIfOutOfBounds(int pc) {
        Label start = new Label();
        Label end = new Label();
        method.visitTryCatchBlock(
                start,
                end,
                handlers.computeIfAbsent(pc, _ -> new Label()),
                Type.getInternalName(ArrayIndexOutOfBoundsException.class));
        method.visitLabel(start);
        getExitLabel(pc);
        return end;
    }

    /** Writes the exits, and the start of the epilogue that they lead to. */
    void emitExits(BitSet written) {
        exits.forEach((pc, label) -> {
            if (handlers.containsKey(pc)) {
                method.visitLabel(handlers.get(pc));
                method.visitInsn(POP);
            }

            method.visitLabel(label);
            computeLiveTemporaries(pc).stream().forEach(this::writeBack);
            method.visitLdcInsn(pc);
            method.visitJumpInsn(GOTO, epilogue);
        });
        method.visitLabel(epilogue);
        written.stream().forEach(this::writeBack);
    }

    /** Returns the temporaries live before {@code pc}; the set is empty at an instruction boundary. */
    private BitSet computeLiveTemporaries(int pc) {
        int last = pc;
        while (code.segments()[code.segmentOf()[pc]].end() > last + 1
                && code.sites()[last + 1].equals(code.sites()[pc])) {
            last++;
        }
        BitSet live = new BitSet();
        for (int i = last; i >= pc; i--) {
            live.clear(code.uops()[i].d());
            code.uops()[i].inputs().forEach(live::set);
        }
        live.and(code.temporaries());
        return live;
    }

    private void writeBack(int cell) {
        regionClass.pushConstant(machine.cells);
        method.visitLdcInsn(cell);
        load(cell);
        method.visitInsn(LASTORE);
    }

    private int getLocal(int cell) {
        return locals.computeIfAbsent(cell, _ -> getNextFreeLocal());
    }

    private int getNextFreeLocal() {
        return FIRST_FREE + 2 * locals.size() + indexLocals.size();
    }
}
