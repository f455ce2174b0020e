package sysy.baseline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysReg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.View;
import sysy.mir.Block;
import sysy.mir.Frames;
import sysy.mir.Instr;
import sysy.mir.MirFunction;
import sysy.mir.Notes;
import sysy.mir.Region;
import sysy.task.Context;
import sysy.task.FrameLowering;

/**
 * Baseline frame lowering: saves every callee-saved register in every function, used or not, and assigns offsets to
 * the stack slots in order of creation.
 */
public final class SaveAllFrame implements FrameLowering {
    private static final int SAVE_BYTES = 8;

    @Override
    public void lower(MirFunction function, Context context) {
        // From sp upward: outgoing arguments, other slots, saved registers, and then the caller's frame.
        long size = 0;
        for (StackSlot slot : function.slots()) {
            if (slot.kind() == StackSlot.Kind.OUTGOING) {
                size = Math.max(size, slot.position() + (long) slot.size());
            }
        }
        Map<StackSlot, Long> offsets = new HashMap<>();
        for (StackSlot slot : function.slots()) {
            if (!slot.isArgument()) {
                size = Frames.alignUp(size, slot.alignment());
                offsets.put(slot, size);
                size += slot.size();
            }
        }
        long slotBytes = Frames.alignUp(size, Abi.STACK_ALIGNMENT);
        long saveBytes = Frames.alignUp((long) SAVE_BYTES * Abi.PRESERVED.size(), Abi.STACK_ALIGNMENT);

        List<Instr> prologue =
                concatenate(Frames.moveSp(-saveBytes), buildSavesOrRestores(Opcode.STR), Frames.moveSp(-slotBytes));
        List<Instr> epilogue =
                concatenate(Frames.moveSp(slotBytes), buildSavesOrRestores(Opcode.LDR), Frames.moveSp(saveBytes));
        for (Block block : function.blocks()) {
            block.rewrite(instr -> {
                StackSlot slot = instr.slot();
                if (slot == null) {
                    return List.of(instr);
                }
                long start =
                        slot.kind() == StackSlot.Kind.INCOMING ? slotBytes + saveBytes : offsets.getOrDefault(slot, 0L);
                return Frames.resolve(instr, start + slot.position());
            });
            if (block.isExit()) {
                block.body().addAll(epilogue);
            }
        }
        function.entry().instructions().addAll(0, prologue);
    }

    private static List<Instr> buildSavesOrRestores(Opcode opcode) {
        List<Instr> code = new ArrayList<>();
        for (PhysReg reg : Abi.PRESERVED) {
            RegOperand fullRegister = reg.as(reg.regClass() == RegClass.INT ? View.X : View.D);
            Instr transfer = Instr.of(opcode, fullRegister, Address.of(RegOperand.SP, (long) SAVE_BYTES * code.size()));
            code.add(transfer.withNotes(Notes.NONE.withRegion(Region.STACK)));
        }
        return code;
    }

    private static List<Instr> concatenate(List<Instr> first, List<Instr> second, List<Instr> third) {
        return Stream.of(first, second, third).flatMap(List::stream).toList();
    }
}
