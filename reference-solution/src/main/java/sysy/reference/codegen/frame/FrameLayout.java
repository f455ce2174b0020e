package sysy.reference.codegen.frame;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Imm;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.View;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Frames;
import sysy.mir.Instr;
import sysy.mir.Linkage;
import sysy.mir.Notes;
import sysy.mir.Region;

/**
 * Stack frame layout. A small frame is allocated by the pre-indexed store of the first save, which must be at the
 * bottom. A large frame, or one with outgoing arguments, adjusts sp twice, to keep the saves in the offset range of
 * {@code stp}.
 *
 * <pre>
 *        small              large
 *   | stack arguments | | stack arguments |
 *   |-----------------| |-----------------|  sp at entry
 *   | slots           | | saves           |
 *   | saves           | | slots           |
 *   |                 | | outgoing        |  sp
 * </pre>
 *
 * <p>Slots are sorted by accesses per byte, so the hottest have offsets that {@code ldp} and {@code stp} encode.
 */
final class FrameLayout {
    private static final int SAVE_BYTES = 8;

    /** The largest sp adjustment that a post-indexed {@code ldr} can encode and that keeps sp aligned. */
    private static final int MAX_SMALL_FRAME_BYTES = 240;

    private final List<List<RegOperand>> saves = new ArrayList<>();
    private final Map<StackSlot, Long> offsets = new HashMap<>();

    /** The bytes that the first save subtracts from sp. The second adjustment follows the saves. */
    private final long firstAdjustment;

    private final long secondAdjustment;

    FrameLayout(Cfg cfg) {
        PhysRegs saved = cfg.function().writtenRegs().intersect(Abi.PRESERVED);
        addSavePairs(saved.intersect(PhysRegs.of(RegClass.INT)), View.X);
        addSavePairs(saved.intersect(PhysRegs.of(RegClass.FLOAT)), View.D);
        long saveBytes = (long) SAVE_BYTES * saved.size();
        List<StackSlot> slots = sortSlotsByAccessDensity(cfg);
        long outgoingBytes = slots.stream()
                .filter(slot -> slot.kind() == StackSlot.Kind.OUTGOING)
                .mapToLong(slot -> slot.position() + (long) slot.size())
                .max()
                .orElse(0);
        slots.removeIf(StackSlot::isArgument);
        long smallSize = assignOffsets(slots, saveBytes);
        boolean isSmall = outgoingBytes == 0 && smallSize <= MAX_SMALL_FRAME_BYTES;
        this.firstAdjustment = isSmall ? smallSize : Frames.alignUp(saveBytes, Abi.STACK_ALIGNMENT);
        this.secondAdjustment = isSmall ? 0 : assignOffsets(slots, outgoingBytes);
    }

    private void addSavePairs(PhysRegs regs, View view) {
        List<RegOperand> operands =
                regs.toList().stream().map(reg -> reg.as(view)).toList();
        for (int i = 0; i < operands.size(); i += 2) {
            saves.add(operands.subList(i, Math.min(operands.size(), i + 2)));
        }
    }

    private static List<StackSlot> sortSlotsByAccessDensity(Cfg cfg) {
        Map<StackSlot, Double> densities = new LinkedHashMap<>();
        for (Block block : cfg.blocks()) {
            for (Instr instr : block.instructions()) {
                StackSlot slot = instr.slot();
                if (slot != null) {
                    densities.merge(slot, cfg.frequency(block) / Math.max(1, slot.size()), Double::sum);
                }
            }
        }
        List<StackSlot> slots = new ArrayList<>(densities.keySet());
        slots.sort(Comparator.comparingDouble(slot -> -densities.getOrDefault(slot, 0.0)));
        return slots;
    }

    /** Assigns offsets to {@code slots} from {@code start} upward, and returns the aligned end offset. */
    private long assignOffsets(List<StackSlot> slots, long start) {
        long end = start;
        for (StackSlot slot : slots) {
            end = Frames.alignUp(end, slot.alignment());
            offsets.put(slot, end);
            end += slot.size();
        }
        return Frames.alignUp(end, Abi.STACK_ALIGNMENT);
    }

    /** Returns the offset of {@code slot} from sp after the prologue. */
    long getOffset(StackSlot slot) {
        return slot.position()
                + (slot.kind() == StackSlot.Kind.INCOMING
                        ? firstAdjustment + secondAdjustment
                        : offsets.getOrDefault(slot, 0L));
    }

    List<Instr> buildPrologue() {
        List<Instr> code = buildSavesOrRestores(true);
        code.addAll(Frames.moveSp(-getUnfoldedAdjustment()));
        return code;
    }

    List<Instr> buildEpilogue() {
        List<Instr> code = buildSavesOrRestores(false);
        Collections.reverse(code);
        code.addAll(0, Frames.moveSp(getUnfoldedAdjustment()));
        return code;
    }

    /**
     * Returns the sp adjustment in bytes that is not folded into the pre-indexed store of the first saved register.
     */
    private long getUnfoldedAdjustment() {
        return secondAdjustment + (saves.isEmpty() ? firstAdjustment : 0);
    }

    private List<Instr> buildSavesOrRestores(boolean isSaving) {
        List<Instr> code = new ArrayList<>();
        long offset = 0;
        for (List<RegOperand> group : saves) {
            Address first = isSaving
                    ? new Address(RegOperand.SP, new Imm(-firstAdjustment), Address.Mode.PRE_INDEX)
                    : new Address(RegOperand.SP, new Imm(firstAdjustment), Address.Mode.POST_INDEX);
            List<Operand> operands = new ArrayList<>(group);
            operands.add(offset == 0 ? first : Address.of(RegOperand.SP, offset));
            Opcode opcode =
                    group.size() == 2 ? (isSaving ? Opcode.STP : Opcode.LDP) : (isSaving ? Opcode.STR : Opcode.LDR);
            code.add(new Instr(opcode, operands, Linkage.NONE, Notes.NONE.withRegion(Region.STACK)));
            offset += (long) SAVE_BYTES * group.size();
        }
        return code;
    }
}
