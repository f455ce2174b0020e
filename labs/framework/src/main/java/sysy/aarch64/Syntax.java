package sysy.aarch64;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints and parses the assembly syntax of one instruction, as defined by the instruction table. */
public final class Syntax {
    private static final Map<String, List<Opcode>> OPCODES_BY_MNEMONIC = indexByMnemonic();

    /** A parsed instruction: an opcode and operands that are valid for it. */
    public record Parsed(Opcode opcode, List<Operand> operands) {}

    private Syntax() {}

    /** Returns the opcodes indexed by mnemonic, including the aliases that other compilers emit. */
    private static Map<String, List<Opcode>> indexByMnemonic() {
        Map<String, List<Opcode>> opcodesByMnemonic = new HashMap<>();
        for (Opcode opcode : Opcode.values()) {
            String mnemonic = opcode.mnemonic();
            String alias = switch (opcode) {
                case INS, UMOV, DUP_SCALAR -> "mov";
                case MVN_V -> "not";
                case LDR, LDRB, LDRH, LDRSB, LDRSH, LDRSW, STR, STRB, STRH ->
                    mnemonic.substring(0, 2) + "u" + mnemonic.substring(2);
                default -> mnemonic;
            };
            for (String name : alias.equals(mnemonic) ? List.of(mnemonic) : List.of(mnemonic, alias)) {
                opcodesByMnemonic.putIfAbsent(name, new ArrayList<>());
                Objects.requireNonNull(opcodesByMnemonic.get(name)).add(opcode);
            }
        }
        return Map.copyOf(opcodesByMnemonic);
    }

    public static String print(Opcode opcode, List<Operand> operands) {
        if (opcode == Opcode.B_COND && operands.size() == 2) {
            return "b." + operands.get(0) + " " + operands.get(1);
        }
        StringBuilder text = new StringBuilder(opcode.mnemonic());
        for (int i = 0; i < operands.size(); i++) {
            text.append(i == 0 ? " " : ", ").append(operands.get(i));
        }
        return text.toString();
    }

    /** Parses one instruction without label or comment. Opcodes that share a mnemonic are tried in table order. */
    public static Parsed parse(String text, OperandParser parser) {
        String[] tokens = text.strip().split("\\s+", 2);
        String mnemonic = tokens[0].toLowerCase(Locale.ROOT);
        String operandListText = tokens.length > 1 ? tokens[1] : "";
        List<Opcode> candidates = OPCODES_BY_MNEMONIC.get(mnemonic);
        if (candidates == null) {
            String condition = mnemonic.replaceFirst("^b\\.?", "");
            if (!mnemonic.startsWith("b") || Cond.named(condition).isEmpty()) {
                throw new SyntaxException("unknown instruction '" + mnemonic + "'");
            }
            candidates = List.of(Opcode.B_COND);
            operandListText = condition + ", " + operandListText;
        }
        List<String> operandTexts = OperandParser.split(operandListText);
        String bestError = "";
        int maxAcceptedCount = -2;
        for (Opcode opcode : candidates) {
            List<Operand> operands = new ArrayList<>();
            String error;
            try {
                error = parseOperands(opcode, operandTexts, parser, operands);
            } catch (SyntaxException e) {
                error = String.valueOf(e.getMessage());
            }
            if (error == null) {
                validateUnscaledOffset(mnemonic, operands);
                return new Parsed(opcode, operands);
            }
            // Report the error of the opcode that accepts the most operands, which is most likely the intended one.
            int acceptedCount = operandTexts.size() == opcode.specs().size() ? opcode.countValidOperands(operands) : -1;
            if (acceptedCount > maxAcceptedCount) {
                maxAcceptedCount = acceptedCount;
                bestError = error;
            }
        }
        throw new SyntaxException(bestError);
    }

    private static void validateUnscaledOffset(String mnemonic, List<Operand> operands) {
        if ((mnemonic.startsWith("ldur") || mnemonic.startsWith("stur"))
                && operands.get(1) instanceof Address address
                && !(address.isPlain() && Immediates.isUnscaledOffset(address.displacement()))) {
            throw new SyntaxException(mnemonic + " takes a base register and an offset from -256 to 255");
        }
    }

    private static @Nullable String parseOperands(
            Opcode opcode, List<String> operandTexts, OperandParser parser, List<Operand> parsedOperands) {
        if (operandTexts.size() != opcode.specs().size()) {
            return opcode.mnemonic() + " takes " + opcode.specs().size() + " operands, not " + operandTexts.size();
        }
        for (int i = 0; i < operandTexts.size(); i++) {
            parsedOperands.add(
                    parser.parse(operandTexts.get(i), opcode.specs().get(i).kind()));
        }
        return opcode.problemWith(parsedOperands).orElse(null);
    }
}
