package sysy.ir;

/**
 * The IR opcodes. Integer arithmetic wraps. Arithmetic, comparisons, selects and conversions apply to vectors lane
 * by lane.
 */
public enum Op {
    ADD("add", Form.BINARY),
    SUB("sub", Form.BINARY),
    MUL("mul", Form.BINARY),
    /** Truncates, and gives 0 for a divisor of 0, as the hardware does. A vector's divisor is a constant above 1. */
    SDIV("sdiv", Form.BINARY),
    SREM("srem", Form.BINARY),
    /** Division of operands that are known to be non-negative. The result is unspecified for negative operands. */
    UDIV("udiv", Form.BINARY),
    UREM("urem", Form.BINARY),
    /** Also applies to {@code i1}, as do OR and XOR. There is no short-circuit evaluation. */
    AND("and", Form.BINARY),
    OR("or", Form.BINARY),
    XOR("xor", Form.BINARY),
    /** The shift amount has the value's type and is less than its bit width. For a vector it is a constant. */
    SHL("shl", Form.BINARY),
    LSHR("lshr", Form.BINARY),
    ASHR("ashr", Form.BINARY),
    SMIN("smin", Form.BINARY_INTRINSIC),
    SMAX("smax", Form.BINARY_INTRINSIC),
    ABS("abs", Form.UNARY_INTRINSIC),
    FADD("fadd", Form.BINARY),
    FSUB("fsub", Form.BINARY),
    FMUL("fmul", Form.BINARY),
    FDIV("fdiv", Form.BINARY),
    FNEG("fneg", Form.UNARY),
    /** A {@link Compare} of integers or pointers. */
    ICMP("icmp", Form.SPECIAL),
    /** A {@link Compare} of floats. */
    FCMP("fcmp", Form.SPECIAL),
    /** Operands: condition, value if true, value if false. Vectors are selected by a vector condition. */
    SELECT("select", Form.SPECIAL),
    /** Sign extension of an {@code i1} or {@code i32} to a wider integer. ZEXT takes the same types. */
    SEXT("sext", Form.CONVERSION),
    ZEXT("zext", Form.CONVERSION),
    /** Truncation from {@code i64} to {@code i32}. */
    TRUNC("trunc", Form.CONVERSION),
    SITOFP("sitofp", Form.CONVERSION),
    /** Truncates toward zero and saturates, and gives 0 for a NaN, as the hardware does. */
    FPTOSI("fptosi", Form.CONVERSION),
    /** Reinterprets the bits of a {@code float} as an {@code i32}, or the reverse. */
    BITCAST("bitcast", Form.CONVERSION),
    /** Broadcasts an {@code i32} or {@code float} to every lane of a vector. */
    SPLAT("shufflevector", Form.SPECIAL),
    /** Operands: vector, constant lane index. */
    EXTRACT("extractelement", Form.SPECIAL),
    /** Operands: vector, scalar, constant lane index. */
    INSERT("insertelement", Form.SPECIAL),
    REDUCE_ADD("vector.reduce.add", Form.UNARY_INTRINSIC),
    REDUCE_SMIN("vector.reduce.smin", Form.UNARY_INTRINSIC),
    REDUCE_SMAX("vector.reduce.smax", Form.UNARY_INTRINSIC),
    /** An {@link ElementAddress}: LLVM's {@code getelementptr} (GEP). */
    ADDRESS("getelementptr", Form.SPECIAL),
    /** An {@link Alloca}. */
    ALLOCA("alloca", Form.SPECIAL),
    /** Operand: address. The alignment is 4 bytes, for vectors too. */
    LOAD("load", Form.SPECIAL),
    /** Operands: value, address. */
    STORE("store", Form.SPECIAL),
    /** A {@link Call}. */
    CALL("call", Form.SPECIAL),
    /** A {@link Phi}. */
    PHI("phi", Form.SPECIAL),
    /** An unconditional branch: a {@link Terminator} with one target. */
    JUMP("br", Form.SPECIAL),
    /** A conditional branch: a {@link Terminator} with a condition and two distinct targets. */
    BRANCH("br", Form.SPECIAL),
    /** A {@link Terminator} with no target, and a value unless the function is void. */
    RETURN("ret", Form.SPECIAL);

    /** An instruction format. Opcodes of the same format share their syntax and type rules. */
    public enum Form {
        UNARY,
        BINARY,
        UNARY_INTRINSIC,
        BINARY_INTRINSIC,
        CONVERSION,
        SPECIAL
    }

    private final String mnemonic;
    private final Form form;

    Op(String mnemonic, Form form) {
        this.mnemonic = mnemonic;
        this.form = form;
    }

    /** Returns LLVM's name for the instruction or intrinsic. */
    public String mnemonic() {
        return mnemonic;
    }

    public Form form() {
        return form;
    }

    /** Returns whether this has two operands and a result, all of the same type. */
    public boolean isBinary() {
        return form == Form.BINARY || form == Form.BINARY_INTRINSIC;
    }

    /** Returns whether the operands may be swapped. False for floats, where that can change which NaN results. */
    public boolean isCommutative() {
        return this == ADD || this == MUL || this == AND || this == OR || this == XOR || this == SMIN || this == SMAX;
    }

    public boolean isDivision() {
        return this == SDIV || this == SREM || this == UDIV || this == UREM;
    }

    /**
     * Returns whether the result depends only on the operands. {@link Instruction#isSpeculatable} determines
     * whether an instruction may be executed speculatively.
     */
    public boolean isPure() {
        return compareTo(ALLOCA) < 0;
    }
}
