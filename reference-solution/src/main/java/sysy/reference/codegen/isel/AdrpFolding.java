package sysy.reference.codegen.isel;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Address;
import sysy.aarch64.Opcode;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Symbol;
import sysy.aarch64.VirtualReg;
import sysy.ir.Type;
import sysy.lowering.DataLayout;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.MirFunction;

/**
 * ADRP folding: folds the low 12 bits of a global's address into its loads and stores. {@code la} expands to {@code
 * adrp} and {@code add}. The {@code add} is dropped if every use accesses the same word, through a {@code :lo12:}
 * offset, or if the symbol is page-aligned.
 */
final class AdrpFolding {
    private AdrpFolding() {}

    static void run(MirFunction function, DataLayout data) {
        Map<Reg, Symbol> bases = new HashMap<>();
        Map<Reg, Long> offsets = new HashMap<>();
        Set<Reg> defined = new HashSet<>();
        Set<Reg> unfoldable = new HashSet<>();
        for (Instr instr : function.instructions()) {
            instr.defs().stream().filter(reg -> !defined.add(reg)).forEach(unfoldable::add);
            if (instr.opcode() == Opcode.LA && instr.reg(0).reg() instanceof VirtualReg reg) {
                bases.put(reg, (Symbol) instr.operand(1));
            }
            for (Reg reg : instr.uses()) {
                if (!reg.equals(getWordAccessBase(instr))
                        || offsets.computeIfAbsent(reg, _ -> instr.address().displacement())
                                != instr.address().displacement()) {
                    unfoldable.add(reg);
                }
            }
        }
        bases.keySet().removeAll(unfoldable);
        bases.replaceAll((reg, symbol) -> symbol.plus(offsets.getOrDefault(reg, 0L)));
        for (Block block : function.blocks()) {
            block.instructions().replaceAll(instr -> {
                Symbol wordSymbol =
                        bases.get(instr.opcode() == Opcode.LA ? instr.reg(0).reg() : getWordAccessBase(instr));
                if (wordSymbol == null) {
                    boolean startsPage = instr.opcode() == Opcode.LA && data.startsPage((Symbol) instr.operand(1));
                    return startsPage ? instr.with(Opcode.ADRP, instr.reg(0), instr.operand(1)) : instr;
                }
                return instr.opcode() == Opcode.LA
                        ? instr.with(Opcode.ADRP, instr.reg(0), wordSymbol)
                        : instr.withAddress(
                                Address.indexed((RegOperand) instr.address().base(), wordSymbol.lowBits()));
            });
        }
    }

    /** Returns the base register of a word-sized base-plus-immediate access, or null for any other instruction. */
    private static @Nullable Reg getWordAccessBase(Instr instr) {
        return instr.accessesMemory()
                        && instr.accessBytes() == Type.WORD_BYTES
                        && instr.address().isPlain()
                        && instr.address().base() instanceof RegOperand base
                ? base.reg()
                : null;
    }
}
