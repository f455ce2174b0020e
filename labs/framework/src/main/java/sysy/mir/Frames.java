package sysy.mir;

import java.util.ArrayList;
import java.util.List;
import sysy.aarch64.Address;
import sysy.aarch64.Imm;
import sysy.aarch64.Immediates;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysReg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.View;

/** Frame index elimination and sp adjustment, for offsets of any size. Frame lowering chooses the frame layout. */
public final class Frames {
    /** The scratch register for large offsets. It is reserved in a function whose frame {@link #isLarge}. */
    public static final PhysReg SCRATCH = PhysReg.X16;

    /** Half the offset range of {@code ldr w}, which leaves a margin for callee-saved registers and padding. */
    private static final int LARGE_FRAME_BYTES = 8192;

    private static final long TWO_IMMEDIATE_LIMIT = 1 << 24;

    private Frames() {}

    /** Whether the offset of a stack slot from sp may exceed the immediate range of a load or store. */
    public static boolean isLarge(MirFunction function) {
        return slotBytes(function) > LARGE_FRAME_BYTES;
    }

    /** Returns an upper bound on the total size of the stack slots in bytes, including padding. */
    public static long slotBytes(MirFunction function) {
        long bytes = 0;
        long maxArgumentOffset = 0;
        for (StackSlot slot : function.slots()) {
            bytes += slot.size() + (long) slot.alignment();
            maxArgumentOffset = Math.max(maxArgumentOffset, slot.position());
        }
        return bytes + maxArgumentOffset;
    }

    public static long alignUp(long offset, int alignment) {
        return (offset + alignment - 1) / alignment * alignment;
    }

    /**
     * Returns instructions that add {@code bytes} to sp. If {@code bytes} is a multiple of 16, sp stays 16-byte
     * aligned after each of them.
     */
    public static List<Instr> moveSp(long bytes) {
        return bytes == 0 ? List.of() : addToSp(RegOperand.SP, bytes, SCRATCH.as(View.X));
    }

    /**
     * Returns the sp-relative replacement for {@code instr}, a load, store or {@code lea} whose stack slot starts
     * {@code slotOffset} bytes above sp (frame index elimination).
     */
    public static List<Instr> resolve(Instr instr, long slotOffset) {
        long offset = slotOffset + instr.address().displacement();
        if (instr.opcode() == Opcode.LEA) {
            List<Instr> code = new ArrayList<>(addToSp(instr.reg(0), offset, instr.reg(0)));
            code.add(code.removeLast().withNotes(instr.notes()));
            return List.copyOf(code);
        }
        if (Immediates.isOffset(offset, instr.accessBytes())) {
            return List.of(instr.withAddress(Address.of(RegOperand.SP, offset)));
        }
        RegOperand scratch = SCRATCH.as(View.X);
        return List.of(Instrs.constant(scratch, offset), instr.withAddress(Address.indexed(RegOperand.SP, scratch)));
    }

    private static List<Instr> addToSp(RegOperand destination, long bytes, RegOperand scratch) {
        Opcode opcode = bytes < 0 ? Opcode.SUB : Opcode.ADD;
        long magnitude = Math.abs(bytes);
        if (Immediates.isArithmetic(magnitude)) {
            return List.of(Instr.of(opcode, destination, RegOperand.SP, new Imm(magnitude)));
        }
        if (magnitude < TWO_IMMEDIATE_LIMIT) {
            return List.of(
                    Instr.of(opcode, destination, RegOperand.SP, new Imm(magnitude & ~0xfffL)),
                    Instr.of(opcode, destination, destination, new Imm(magnitude & 0xfff)));
        }
        return List.of(Instrs.constant(scratch, magnitude), Instr.of(opcode, destination, RegOperand.SP, scratch));
    }
}
