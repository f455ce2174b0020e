package sysy.lowering;

import java.util.Optional;
import sysy.aarch64.Abi;
import sysy.aarch64.Cond;
import sysy.aarch64.Opcode;
import sysy.aarch64.RegOperand;
import sysy.aarch64.View;
import sysy.ir.Condition;
import sysy.ir.Op;
import sysy.ir.Type;

/** Maps IR types, comparison predicates and opcodes to their AArch64 equivalents. */
public final class Translate {
    private Translate() {}

    /** Returns the register width for a value of {@code type}. An {@code i1} is 0 or 1 in a w register. */
    public static View width(Type type) {
        return switch (type) {
            case I1, I32 -> View.W;
            case I64, PTR -> View.X;
            case FLOAT -> View.S;
            case V4I1, V4I32, V4FLOAT -> View.Q;
            case VOID -> throw new IllegalArgumentException("void has no width");
        };
    }

    /** Returns the return value register for {@code type}. */
    public static RegOperand result(Type type) {
        View width = width(type);
        return Abi.argument(width.regClass(), 0).as(width);
    }

    /**
     * Returns the condition code that tests {@code condition} after a {@code cmp} of the two operands, or after an
     * {@code fcmp} if {@code isFloat} is true.
     */
    public static Cond cond(Condition condition, boolean isFloat) {
        return switch (condition) {
            case EQ -> Cond.EQ;
            case NE -> Cond.NE;
            // After fcmp, lt and le are also true for unordered operands (a NaN).
            case LT -> isFloat ? Cond.MI : Cond.LT;
            case LE -> isFloat ? Cond.LS : Cond.LE;
            case GT -> Cond.GT;
            case GE -> Cond.GE;
            case ULT -> Cond.LO;
            case ULE -> Cond.LS;
            case UGT -> Cond.HI;
            case UGE -> Cond.HS;
        };
    }

    /**
     * Returns the machine opcode that implements the scalar {@code op} on registers, with the same operands in the
     * same order, or empty if there is none.
     */
    public static Optional<Opcode> opcode(Op op) {
        return Optional.ofNullable(
                switch (op) {
                    case ADD -> Opcode.ADD;
                    case SUB -> Opcode.SUB;
                    case MUL -> Opcode.MUL;
                    case SDIV -> Opcode.SDIV;
                    case UDIV -> Opcode.UDIV;
                    case AND -> Opcode.AND;
                    case OR -> Opcode.ORR;
                    case XOR -> Opcode.EOR;
                    case SHL -> Opcode.LSL;
                    case LSHR -> Opcode.LSR;
                    case ASHR -> Opcode.ASR;
                    case FADD -> Opcode.FADD;
                    case FSUB -> Opcode.FSUB;
                    case FMUL -> Opcode.FMUL;
                    case FDIV -> Opcode.FDIV;
                    case FNEG -> Opcode.FNEG;
                    case SITOFP -> Opcode.SCVTF;
                    case FPTOSI -> Opcode.FCVTZS;
                    case BITCAST -> Opcode.FMOV;
                    default -> null;
                });
    }
}
