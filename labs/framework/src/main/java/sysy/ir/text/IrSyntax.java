package sysy.ir.text;

import java.util.HexFormat;
import java.util.Locale;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Op;
import sysy.ir.Type;

/** The keywords and literal formats that the printer and the parser share. */
final class IrSyntax {
    /** The attribute that marks a call as an intrinsic. LLVM ignores unknown string attributes. */
    static final String INTRINSIC = "\"intrinsic\"";

    /**
     * The function attribute that prevents LLVM from treating a user-defined {@code abs} or {@code memmove} as the
     * C library function.
     */
    static final String NO_BUILTINS = "\"no-builtins\"";

    private IrSyntax() {}

    static String formatPredicate(Condition condition, boolean isFloat) {
        String name = condition.name().toLowerCase(Locale.ROOT);
        if (isFloat) {
            return (condition == Condition.NE ? "u" : "o") + name;
        }
        return condition.isEquality() || condition.isUnsigned() ? name : "s" + name;
    }

    /**
     * Returns the name of the LLVM intrinsic for {@code op} on operands of {@code type}. FPTOSI uses the saturating
     * intrinsic: LLVM's plain {@code fptosi} yields poison for an out-of-range float, so it could not be
     * speculated.
     */
    static String getIntrinsicName(Op op, Type type) {
        if (op == Op.FPTOSI) {
            return type.isVector() ? "llvm.fptosi.sat.v4i32.v4f32" : "llvm.fptosi.sat.i32.f32";
        }
        return "llvm." + op.mnemonic() + "." + (type.isVector() ? "v4" : "") + type.scalar();
    }

    /** Formats {@code constant} as an LLVM literal. A float is written as the bits of the equal double. */
    static String formatConstant(Constant constant) {
        Type type = constant.type().scalar();
        String lane = switch (type) {
            case FLOAT -> formatHex(Double.doubleToRawLongBits(constant.floatValue()));
            case I1 -> constant.isZero() ? "false" : "true";
            case PTR -> "null";
            default -> Long.toString(constant.value());
        };
        return constant.type().isVector() ? "splat (" + type + " " + lane + ")" : lane;
    }

    private static String formatHex(long bits) {
        return "0x" + HexFormat.of().withUpperCase().toHexDigits(bits);
    }

    static String formatString(String bytes) {
        StringBuilder text = new StringBuilder("c\"");
        for (int i = 0; i < bytes.length(); i++) {
            char c = bytes.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                text.append('\\').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                text.append(c);
            }
        }
        return text.append("\\00\"").toString();
    }
}
