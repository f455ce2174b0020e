package sysy.sim.translate;

import java.util.Arrays;
import java.util.List;
import sysy.aarch64.Address;
import sysy.aarch64.Effect;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegList;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.Symbol;
import sysy.aarch64.View;
import sysy.mir.Instr;
import sysy.sim.uop.InvalidCodeException;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.Uop;

/** Semantics of loads, stores and {@code lea}. One instance translates one instruction. */
final class MemorySemantics {
    private final MicroOpBuilder out;
    private final VectorLaneAccess lanes;
    private final FunctionInfo functionInfo;
    private final Instr instr;
    private final Address address;
    private final Reg baseReg;
    private int base;
    private int offset;

    MemorySemantics(MicroOpBuilder out, FunctionInfo functionInfo, Instr instr) {
        this.out = out;
        this.lanes = new VectorLaneAccess(out);
        this.functionInfo = functionInfo;
        this.instr = instr;
        this.address = instr.address();
        this.baseReg = address.base() instanceof RegOperand reg ? reg.reg() : PhysReg.SP;
        this.base = out.getCell(baseReg);
        this.offset = address.base() instanceof StackSlot slot
                ? out.constant(functionInfo.getSlotOffset(slot) + address.displacement())
                : out.readOperand(address.offset(), 64);
    }

    void translate() {
        if (instr.opcode() == Opcode.LEA) {
            out.write(instr.reg(0).reg(), out.emitOp(MicroOpcode.ADD64, base, offset));
            return;
        }
        if (address.offset() instanceof Symbol symbol
                && out.resolveSymbol(symbol)
                                % instr.opcode().accessBytes(instr.reg(0).view())
                        != 0) {
            throw new InvalidCodeException(
                    symbol + " is not a multiple of the access size, so it cannot be linked", null);
        }
        if (baseReg == PhysReg.SP && !functionInfo.keepsAlignment) {
            out.emitEffect(MicroOpcode.CHECK_ALIGNED, base, Uop.ZERO, Uop.ZERO);
        }
        int step = offset;
        offset = address.writesBack() ? Uop.ZERO : offset;
        if (address.mode() == Address.Mode.PRE_INDEX) {
            out.write(baseReg, out.emitOp(MicroOpcode.ADD64, base, step));
        }
        if (instr.operand(0) instanceof RegList list) {
            transferRegisterList(list);
        } else if (instr.has(Effect.LOADS)) {
            loadRegisters();
        } else {
            storeRegisters();
        }
        if (address.mode() == Address.Mode.POST_INDEX) {
            out.write(baseReg, out.emitOp(MicroOpcode.ADD64, base, step));
        }
    }

    private void loadRegisters() {
        View view = instr.reg(0).view();
        int bytes = instr.opcode().accessBytes(view);
        boolean isInt = view.regClass() == RegClass.INT;
        int[][] values = new int[instr.operands().size() - 1][];
        for (int i = 0; i < values.length; i++) {
            int byteOffset = i * bytes;
            values[i] = isInt
                    ? new int[] {load(byteOffset, bytes)}
                    : isFloatSaveOrRestore(i)
                            ? lanes.packWords(new int[] {load(byteOffset, bytes)}, 64)
                            : loadWords(byteOffset, bytes);
        }
        boolean isSigned =
                instr.opcode() == Opcode.LDPSW || instr.opcode().mnemonic().startsWith("ldrs");
        for (int i = 0; i < values.length; i++) {
            if (isInt) {
                int value = values[i][0];
                out.write(instr.reg(i).reg(), isSigned ? out.signExtend(value, 8 * bytes, view.bits()) : value);
            } else {
                lanes.write(instr.reg(i).reg(), values[i]);
            }
        }
    }

    private void storeRegisters() {
        View view = instr.reg(0).view();
        int bytes = instr.opcode().accessBytes(view);
        for (int i = 0; i < instr.operands().size() - 1; i++) {
            int[] cells = out.cells.of(instr.reg(i).reg());
            if (view.regClass() == RegClass.INT) {
                store(i * bytes, bytes, cells[0]);
            } else if (isFloatSaveOrRestore(i)) {
                store(i * bytes, bytes, lanes.extractElement(cells, 64, 0));
            } else {
                storeWords(i * bytes, bytes, cells);
            }
        }
    }

    /**
     * Returns whether operand {@code index} saves or restores a preserved float register. It is transferred as one
     * value, since memory stores 64-bit poison faster than 32-bit poison.
     */
    private boolean isFloatSaveOrRestore(int index) {
        RegOperand operand = instr.reg(index);
        return operand.view() == View.D && operand.reg() instanceof PhysReg reg && functionInfo.checked.contains(reg);
    }

    private void transferRegisterList(RegList list) {
        List<RegOperand> regs = list.regs();
        Reg first = regs.getFirst().reg();
        View view = regs.getFirst().view();
        int bits = view.laneBits();
        switch (instr.opcode()) {
            case LD1_LANE -> lanes.insert(first, bits, list.lane().getAsInt(), load(0, bits / 8));
            case ST1_LANE ->
                store(
                        0,
                        bits / 8,
                        lanes.extractElement(
                                out.cells.of(first), bits, list.lane().getAsInt()));
            case LD1R -> {
                int[] elements = new int[view.lanes()];
                Arrays.fill(elements, load(0, bits / 8));
                lanes.write(first, lanes.packWords(elements, bits));
            }
            case LD1, ST1 -> {
                for (int i = 0; i < regs.size(); i++) {
                    if (instr.has(Effect.LOADS)) {
                        lanes.write(regs.get(i).reg(), loadWords(i * view.bytes(), view.bytes()));
                    } else {
                        storeWords(
                                i * view.bytes(),
                                view.bytes(),
                                out.cells.of(regs.get(i).reg()));
                    }
                }
            }
            default -> interleave(regs, view);
        }
    }

    /** Translates a structure load or store, in which the elements of {@code regs} are interleaved in memory. */
    private void interleave(List<RegOperand> regs, View view) {
        int bytes = view.laneBits() / 8;
        for (int i = 0; i < regs.size(); i++) {
            int[] elements = instr.has(Effect.LOADS) ? new int[view.lanes()] : lanes.read(regs.get(i), 8 * bytes, 1);
            for (int lane = 0; lane < elements.length; lane++) {
                int byteOffset = (lane * regs.size() + i) * bytes;
                if (instr.has(Effect.LOADS)) {
                    elements[lane] = load(byteOffset, bytes);
                } else {
                    store(byteOffset, bytes, elements[lane]);
                }
            }
            if (instr.has(Effect.LOADS)) {
                lanes.write(regs.get(i).reg(), lanes.packWords(elements, 8 * bytes));
            }
        }
    }

    private int[] loadWords(int byteOffset, int bytes) {
        int[] words = new int[(bytes + 3) / 4];
        for (int i = 0; i < words.length; i++) {
            words[i] = load(byteOffset + 4 * i, Math.min(4, bytes));
        }
        return words;
    }

    private void storeWords(int byteOffset, int bytes, int[] words) {
        for (int i = 0; 4 * i < bytes; i++) {
            store(byteOffset + 4 * i, Math.min(4, bytes), words[i]);
        }
    }

    private int load(int byteOffset, int bytes) {
        int partOffset = computePartOffset(byteOffset);
        return out.emitOp(
                bytes == 8
                        ? MicroOpcode.LOAD64
                        : bytes == 4 ? MicroOpcode.LOAD32 : bytes == 2 ? MicroOpcode.LOAD16 : MicroOpcode.LOAD8,
                base,
                partOffset);
    }

    private void store(int byteOffset, int bytes, int value) {
        int partOffset = computePartOffset(byteOffset);
        MicroOpcode op = bytes == 8
                ? MicroOpcode.STORE64
                : bytes == 4 ? MicroOpcode.STORE32 : bytes == 2 ? MicroOpcode.STORE16 : MicroOpcode.STORE8;
        out.emitEffect(op, base, partOffset, value);
    }

    /** The offset of a later part of the access. An index register is first folded into the base. */
    private int computePartOffset(int byteOffset) {
        if (byteOffset != 0 && !out.cells.constants.get(offset)) {
            base = out.emitOp(MicroOpcode.ADD64, base, offset);
            offset = Uop.ZERO;
        }
        return byteOffset == 0 ? offset : out.emitOpImm(MicroOpcode.ADD64, offset, byteOffset);
    }
}
