package sysy.mir;

import java.util.ArrayList;
import java.util.List;
import sysy.aarch64.Effect;
import sysy.aarch64.Imm;
import sysy.aarch64.Immediates;
import sysy.aarch64.Opcode;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shift;
import sysy.aarch64.Shifted;
import sysy.aarch64.Symbol;
import sysy.aarch64.View;

/** Pseudo-instruction expansion for {@code li} and {@code la}. */
public final class Pseudos {
    private Pseudos() {}

    /**
     * Returns the machine instructions for {@code li} or {@code la}; the last one inherits the id of {@code instr}.
     * Any other instruction is returned unchanged.
     */
    public static List<Instr> expand(Instr instr) {
        List<Instr> expansion = switch (instr.opcode()) {
            case LI -> materializeConstant(instr.reg(0), ((Imm) instr.operand(1)).value());
            case LA ->
                List.of(
                        Instr.of(Opcode.ADRP, instr.reg(0), instr.operand(1)),
                        Instr.of(Opcode.ADD, instr.reg(0), instr.reg(0), ((Symbol) instr.operand(1)).lowBits()));
            default -> List.of();
        };
        if (expansion.isEmpty()) {
            return List.of(instr);
        }
        List<Instr> annotated = new ArrayList<>();
        for (Instr expandedInstr : expansion) {
            annotated.add(expandedInstr.withNotes(
                    annotated.size() == expansion.size() - 1
                            ? instr.notes()
                            : instr.notes().withId(0)));
        }
        return List.copyOf(annotated);
    }

    /** Returns the number of machine instructions that {@code instr} expands to. */
    public static int length(Instr instr) {
        return instr.has(Effect.PSEUDO) ? expand(instr).size() : 1;
    }

    /**
     * Materializes {@code value} in {@code to}, starting from all zeros or all ones, whichever needs fewer
     * {@code movk} instructions.
     */
    private static List<Instr> materializeConstant(RegOperand to, long value) {
        View view = to.view();
        if (Immediates.isMove(value, view)) {
            return List.of(Instr.of(Opcode.MOV_IMM, to, new Imm(value)));
        }
        int fillChunk = Immediates.chunksOtherThan(0xffff, value, view) < Immediates.chunksOtherThan(0, value, view)
                ? 0xffff
                : 0;
        List<Instr> sequence = new ArrayList<>();
        for (int shift = 0; shift < view.bits(); shift += 16) {
            long chunk = (value >>> shift) & 0xffff;
            if (chunk != fillChunk && sequence.isEmpty()) {
                long initialValue = fillChunk == 0 ? chunk << shift : ~((chunk ^ 0xffff) << shift);
                sequence.add(Instr.of(Opcode.MOV_IMM, to, new Imm(view == View.W ? (int) initialValue : initialValue)));
            } else if (chunk != fillChunk) {
                sequence.add(Instr.of(Opcode.MOVK, to, new Shifted(new Imm(chunk), Shift.LSL, shift)));
            }
        }
        return List.copyOf(sequence);
    }
}
