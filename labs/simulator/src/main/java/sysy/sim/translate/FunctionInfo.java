package sysy.sim.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Imm;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.mir.Frames;
import sysy.mir.Instr;
import sysy.mir.MirFunction;
import sysy.mir.Stage;

/** Per-function register usage and CFG nodes, and the frame layout for code that precedes frame lowering. */
final class FunctionInfo {
    final MirFunction function;
    final List<CfgNode> nodes = new ArrayList<>();

    /** The nodes that call it, or tail-call it. */
    final List<CfgNode> callers = new ArrayList<>();

    /** The registers that the simulator saves and restores in place of a missing prologue. */
    final PhysRegs saved;

    /** The registers that the function writes and must restore itself. */
    final PhysRegs checked;

    final PhysRegs read;

    /** Whether sp provably moves only by multiples of 16. */
    final boolean keepsAlignment;

    final long frameBytes;

    /** See {@link PhysicalLiveness}. */
    long liveAfterReturn;

    private final Map<StackSlot, Long> offsets = new HashMap<>();

    FunctionInfo(MirFunction function) {
        this.function = function;
        PhysRegs written = PhysRegs.NONE;
        PhysRegs used = PhysRegs.NONE;
        boolean isAligned = true;
        for (Instr instr : function.instructions()) {
            written = instr.opcode() == Opcode.TAIL_CALL ? written : written.union(instr.written());
            written = instr.isCall() ? written.plus(Abi.LINK) : written;
            for (Reg reg : instr.uses()) {
                used = reg instanceof PhysReg physical ? used.plus(physical) : used;
            }
            isAligned &= !instr.defs().contains(PhysReg.SP) || preservesSpAlignment(instr);
        }
        this.read = used.minus(PhysReg.SP);
        this.keepsAlignment = isAligned;
        this.saved = isFramed() ? PhysRegs.NONE : written.intersect(Abi.PRESERVED);
        this.checked = written.intersect(getPreservedRegisters()).minus(saved);
        this.frameBytes = isFramed() ? 0 : layOutSlots();
    }

    boolean isFramed() {
        return function.stage() == Stage.FRAMED;
    }

    CfgNode getEntry() {
        return nodes.getFirst();
    }

    /** Returns the registers that callers expect to be preserved, including the link register. */
    PhysRegs getPreservedRegisters() {
        return Abi.CALLER_SAVED
                .minus(function.clobbers())
                .minus(Abi.ALWAYS_CLOBBERED)
                .union(Abi.PRESERVED);
    }

    boolean hasSlot(StackSlot slot) {
        return offsets.containsKey(slot);
    }

    /** Returns the offset of {@code slot} from sp in bytes. */
    long getSlotOffset(StackSlot slot) {
        return offsets.getOrDefault(slot, 0L);
    }

    private static boolean preservesSpAlignment(Instr instr) {
        Operand last = instr.operand(instr.operands().size() - 1);
        Operand step = last instanceof Address address ? address.offset() : last;
        boolean isRelative = last instanceof Address
                || ((instr.opcode() == Opcode.ADD || instr.opcode() == Opcode.SUB)
                        && instr.operand(1).equals(RegOperand.SP));
        return isRelative && step instanceof Imm imm && imm.value() % Abi.STACK_ALIGNMENT == 0;
    }

    /**
     * Assigns offsets upward from sp (outgoing arguments, spills, locals, save area) and returns the frame size.
     */
    private long layOutSlots() {
        long size = 0;
        for (StackSlot slot : function.slots()) {
            if (slot.kind() == StackSlot.Kind.OUTGOING) {
                offsets.put(slot, (long) slot.position());
                size = Math.max(size, (long) slot.position() + slot.size());
            }
        }
        for (StackSlot.Kind kind : List.of(StackSlot.Kind.SPILL, StackSlot.Kind.LOCAL)) {
            for (StackSlot slot : function.slots()) {
                if (slot.kind() == kind) {
                    size = Frames.alignUp(size, Math.max(4, slot.alignment()));
                    offsets.put(slot, size);
                    size += slot.size();
                }
            }
        }
        size = Frames.alignUp(size + (long) Long.BYTES * saved.size(), Abi.STACK_ALIGNMENT);
        for (StackSlot slot : function.slots()) {
            if (slot.kind() == StackSlot.Kind.INCOMING) {
                offsets.put(slot, size + slot.position());
            }
        }
        return size;
    }
}
