package sysy.sim.translate;

import static sysy.sim.translate.MicroOpBuilder.getLowMask;

import java.util.Arrays;
import sysy.aarch64.Lane;
import sysy.aarch64.Operand;
import sysy.aarch64.Reg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.Uop;

/**
 * Lane access to a float register as an array of elements, one cell each, so that a vector instruction is the
 * scalar operation applied per lane. A scalar is a vector with one element. Elements of 8 and 16 bits are read
 * zero-extended.
 */
final class VectorLaneAccess {
    private final MicroOpBuilder out;

    VectorLaneAccess(MicroOpBuilder out) {
        this.out = out;
    }

    /** A float register's own elements. A lane, an integer register or an immediate is repeated {@code count} times. */
    int[] read(Operand operand, int bits, int count) {
        if (operand instanceof RegOperand reg && reg.view().regClass() == RegClass.FLOAT) {
            return extractElements(
                    out.cells.of(reg.reg()), reg.view().laneBits(), reg.view().lanes());
        }
        int[] elements = new int[count];
        if (operand instanceof Lane lane) {
            Arrays.fill(
                    elements,
                    extractElement(out.cells.of(lane.reg()), lane.element().bits(), lane.index()));
        } else {
            int value = out.readOperand(operand, Math.max(32, bits));
            Arrays.fill(elements, bits == 64 ? value : out.emitOp(MicroOpcode.COPY32, value));
        }
        return elements;
    }

    int[] extractElements(int[] words, int bits, int count) {
        int[] elements = new int[count];
        Arrays.setAll(elements, i -> extractElement(words, bits, i));
        return elements;
    }

    int extractElement(int[] words, int bits, int index) {
        if (bits == 64) {
            return out.emitOp(MicroOpcode.PACK, words[2 * index], words[2 * index + 1]);
        }
        int word = words[index * bits / 32];
        return bits == 32
                ? word
                : out.emitOpImm(
                        MicroOpcode.AND32, out.shift(MicroOpcode.LSR32, word, index * bits % 32), getLowMask(bits));
    }

    /** Packs elements into words. */
    int[] packWords(int[] elements, int bits) {
        int[] words = new int[(elements.length * bits + 31) / 32];
        for (int i = 0; i < elements.length; i++) {
            if (bits == 64) {
                words[2 * i] = out.emitOp(MicroOpcode.COPY32, elements[i]);
                words[2 * i + 1] = out.emitOp(MicroOpcode.HIGH, elements[i]);
            } else if (bits == 32) {
                words[i] = elements[i];
            } else {
                // Poison is tracked per word, so an undefined narrow element must not poison the
                // other elements of its word.
                int part =
                        out.emitOpImm(MicroOpcode.AND32, out.emitOp(MicroOpcode.DEFINE, elements[i]), getLowMask(bits));
                int shift = i * bits % 32;
                words[i * bits / 32] = shift == 0
                        ? part
                        : out.emitOp(
                                MicroOpcode.XOR32, words[i * bits / 32], out.emitOpImm(MicroOpcode.SHL32, part, shift));
            }
        }
        return words;
    }

    /** Sets the low words of a register and clears the rest. */
    void write(Reg reg, int[] words) {
        int[] cells = out.cells.of(reg);
        int[] values = Arrays.copyOf(words, cells.length);
        Arrays.fill(values, Math.min(words.length, cells.length), cells.length, Uop.ZERO);
        for (int i = 1; i < cells.length; i++) {
            for (int earlier = 0; earlier < i; earlier++) {
                values[i] = values[i] == cells[earlier] ? out.emitOp(MicroOpcode.COPY64, values[i]) : values[i];
            }
        }
        for (int i = 0; i < cells.length; i++) {
            out.copy(cells[i], values[i]);
        }
    }

    /** Sets one element and keeps the rest. */
    void insert(Reg reg, int bits, int index, int value) {
        int[] words = out.cells.of(reg).clone();
        int first = index * bits / 32;
        if (bits >= 32) {
            int[] parts = packWords(new int[] {value}, bits);
            System.arraycopy(parts, 0, words, first, parts.length);
        } else {
            int[] elementsInWord = extractElements(new int[] {words[first]}, bits, 32 / bits);
            elementsInWord[index % elementsInWord.length] = value;
            words[first] = packWords(elementsInWord, bits)[0];
        }
        write(reg, words);
    }
}
