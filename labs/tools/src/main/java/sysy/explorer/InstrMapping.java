package sysy.explorer;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Effect;
import sysy.aarch64.Reg;
import sysy.aarch64.StackSlot;
import sysy.mir.Instr;

/**
 * Maps an instruction of a register allocator's input to one of its output; {@code in} is null for an inserted
 * instruction and {@code out} for a removed one. An allocator inserts and removes only instructions that move
 * values, so the others match in order.
 *
 * @param index the position of {@code out} in its block; for a removed instruction, that of the next one
 */
record InstrMapping(@Nullable Instr in, @Nullable Instr out, int index) {
    /**
     * Matches {@code input} with {@code output}. Returns empty if the allocator made a change that is not
     * permitted.
     */
    static Optional<List<InstrMapping>> of(List<Instr> input, List<Instr> output, Set<StackSlot> inputSlots) {
        Deque<Instr> unmatched = new ArrayDeque<>(input);
        List<InstrMapping> mappings = new ArrayList<>();
        for (int i = 0; i <= output.size(); i++) {
            Instr out = i < output.size() ? output.get(i) : null;
            List<Instr> moves = unmatched.stream()
                    .takeWhile(instr -> movesValueOnly(instr, inputSlots))
                    .toList();
            boolean isMove = out != null && movesValueOnly(out, inputSlots);
            int removedCount = isMove
                    ? moves.stream()
                            .map(Instr::id)
                            .toList()
                            .indexOf(Objects.requireNonNull(out).id())
                    : moves.size();
            for (int n = 0; n < removedCount; n++) {
                mappings.add(new InstrMapping(unmatched.remove(), null, i));
            }
            if (out != null) {
                boolean isNew = removedCount < 0 || (out.has(Effect.JUMPS) && unmatched.isEmpty());
                Instr in = isNew ? null : unmatched.poll();
                if (!isNew
                        && (in == null
                                || (!isMove
                                        && listRegisters(in).size()
                                                != listRegisters(out).size()))) {
                    return Optional.empty();
                }
                mappings.add(new InstrMapping(in, out, i));
            }
        }
        return unmatched.stream().allMatch(instr -> instr.has(Effect.JUMPS)) ? Optional.of(mappings) : Optional.empty();
    }

    /** Whether {@code instr} is a copy, a constant materialization, or an access to a spill slot. */
    static boolean movesValueOnly(Instr instr, Set<StackSlot> inputSlots) {
        return instr.isConstant() || instr.isMove() || (instr.slot() != null && !inputSlots.contains(instr.slot()));
    }

    /**
     * Returns the register operands of {@code instr} with duplicates, so that matched instructions align by index.
     */
    static List<Reg> listRegisters(Instr instr) {
        List<Reg> regs = new ArrayList<>();
        instr.operands().forEach(operand -> operand.forEachReg(regs::add));
        return regs;
    }
}
