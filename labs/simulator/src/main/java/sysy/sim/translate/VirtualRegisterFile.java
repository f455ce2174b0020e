package sysy.sim.translate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Lane;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegList;
import sysy.aarch64.RegOperand;
import sysy.aarch64.VirtualReg;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.Poison;
import sysy.sim.uop.PoisonOrigin;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.Uop;

/**
 * The simulator's register file, which allocates cells (64-bit value slots). An integer register has one cell. A
 * float register has one for each 32-bit word that the program reads, so definedness is tracked per lane and scalar
 * code does not clear upper lanes.
 */
final class VirtualRegisterFile {
    final BitSet constants = new BitSet();
    final BitSet temporaries = new BitSet();
    final List<PoisonOrigin> origins = new ArrayList<>();
    final int flags;

    private final Map<Long, Integer> constantCells = new HashMap<>();
    private final List<Integer> temporaryPool = new ArrayList<>();
    private final int[][] physical = new int[PhysReg.COUNT][];
    private final int[] physicalWords = new int[PhysReg.COUNT];
    private final Map<VirtualReg, int[]> virtual = new HashMap<>();
    private final Map<VirtualReg, Integer> virtualWords = new HashMap<>();
    private long[] values = new long[256];
    private int cellCount;

    VirtualRegisterFile() {
        origins.add(new PoisonOrigin(PoisonOrigin.Kind.NEVER_WRITTEN, "stack memory", null));
        origins.add(new PoisonOrigin(PoisonOrigin.Kind.NEVER_WRITTEN, "a register", null));
        physical[PhysReg.ZR.index()] = new int[] {constant(0)};
        temporaries.set(allocateCell(0)); // Uop.DISCARD
        physical[PhysReg.SP.index()] = new int[] {allocateCell(ProgramImage.STACK_TOP)};
        flags = allocateCell(Poison.of(Poison.UNKNOWN));
    }

    /**
     * Records the width that {@code operand} reads of each register. Must precede {@link #of} for that register.
     */
    void recordRead(Operand operand) {
        if (operand instanceof RegOperand reg) {
            recordRead(reg.reg(), reg.view().bytes());
        } else if (operand instanceof Lane lane) {
            recordRead(lane.reg(), (lane.index() + 1) * lane.element().bytes());
        } else if (operand instanceof RegList list) {
            list.regs().forEach(listReg -> recordRead(listReg.reg(), 16));
        }
    }

    void recordRead(Reg reg, int bytes) {
        int words = (bytes + 3) / 4;
        if (reg instanceof PhysReg) {
            physicalWords[reg.index()] = Math.max(physicalWords[reg.index()], words);
        } else if (reg.regClass() == RegClass.FLOAT) {
            virtualWords.merge((VirtualReg) reg, words, Math::max);
        }
    }

    /** Each function has virtual registers of its own. */
    void clearVirtualRegisters() {
        virtual.clear();
        virtualWords.clear();
    }

    /** The cells of a register, lowest word first. */
    int[] of(Reg reg) {
        boolean isInt = reg.regClass() == RegClass.INT;
        if (reg instanceof VirtualReg virtualReg) {
            return virtual.computeIfAbsent(
                    virtualReg,
                    key -> allocateCells(isInt ? 1 : virtualWords.getOrDefault(key, 1), Poison.of(Poison.UNKNOWN)));
        }
        if (physical[reg.index()] == null) {
            long poison = createPoison(PoisonOrigin.Kind.NEVER_WRITTEN, reg.toString(), null);
            physical[reg.index()] = allocateCells(isInt ? 1 : Math.max(1, physicalWords[reg.index()]), poison);
        }
        return physical[reg.index()];
    }

    /**
     * Returns a new poison value whose origin a fault can report, or unknown poison if the origin table is full.
     */
    long createPoison(PoisonOrigin.Kind kind, String register, @Nullable InstrLocation site) {
        if (origins.size() > Poison.MAX_ORIGIN) {
            return Poison.of(Poison.UNKNOWN);
        }
        origins.add(new PoisonOrigin(kind, register, site));
        return Poison.of(origins.size() - 1);
    }

    int constant(long value) {
        Integer known = constantCells.get(value);
        if (known != null) {
            return known;
        }
        int cell = allocateCell(value);
        constants.set(cell);
        constantCells.put(value, cell);
        return cell;
    }

    /** The temporary with this number. Each instruction starts again from the first. */
    int getTemporary(int number) {
        if (number == temporaryPool.size()) {
            temporaryPool.add(allocateCell(0));
            temporaries.set(cellCount - 1);
        }
        return temporaryPool.get(number);
    }

    boolean isTemporary(int cell) {
        return cell != Uop.DISCARD && temporaries.get(cell);
    }

    int allocateCell(long value) {
        if (cellCount == values.length) {
            values = Arrays.copyOf(values, 2 * cellCount);
        }
        values[cellCount] = value;
        return cellCount++;
    }

    private int[] allocateCells(int number, long value) {
        int[] cells = new int[number];
        for (int i = 0; i < number; i++) {
            cells[i] = allocateCell(value);
        }
        return cells;
    }

    long getConstantValue(int constant) {
        return values[constant];
    }

    /** The cells of each machine register, with the flags in the place of sp as in {@link PhysicalLiveness}. */
    int[][] getPhysicalRegisterCells() {
        int[][] registers = new int[PhysReg.SP.index() + 1][];
        Arrays.setAll(registers, index -> physical[index] == null ? new int[0] : physical[index]);
        registers[PhysReg.SP.index()] = new int[] {flags};
        return registers;
    }

    long[] getInitialValues() {
        return Arrays.copyOf(values, cellCount);
    }
}
