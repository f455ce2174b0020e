package sysy.sim.uop;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The micro-op opcodes. One whose name ends in 32 ignores the upper half of its inputs and clears that of its
 * result, and is followed directly by its 64-bit variant if it has one. Each is implemented by the method of the
 * same name in the class that its {@link Kind} mentions.
 */
public enum MicroOpcode {
    ADD32,
    ADD64,
    SUB32,
    SUB64,
    MUL32,
    MUL64,
    SDIV32,
    SDIV64,
    UDIV32,
    UDIV64,
    AND32,
    AND64,
    OR32,
    OR64,
    XOR32,
    XOR64,
    SHL32,
    SHL64,
    LSR32,
    LSR64,
    ASR32,
    ASR64,
    ROR32,
    ROR64,
    CLZ32,
    CLZ64,
    EQUAL32,
    EQUAL64,
    LESS32,
    LESS64,
    BELOW32,
    BELOW64,
    ADD_FLAGS32,
    ADD_FLAGS64,
    SUB_FLAGS32,
    SUB_FLAGS64,
    SMULH,
    UMULH,
    EXTEND,
    HOLDS,
    LOOK_UP,

    FADD32(Kind.FLOAT),
    FADD64(Kind.FLOAT),
    FSUB32(Kind.FLOAT),
    FSUB64(Kind.FLOAT),
    FMUL32(Kind.FLOAT),
    FMUL64(Kind.FLOAT),
    FDIV32(Kind.FLOAT),
    FDIV64(Kind.FLOAT),
    FMA32(Kind.FLOAT),
    FMA64(Kind.FLOAT),
    FSQRT32(Kind.FLOAT),
    FSQRT64(Kind.FLOAT),
    FCMP32(Kind.FLOAT),
    FCMP64(Kind.FLOAT),
    FROM_SIGNED32(Kind.FLOAT),
    FROM_SIGNED64(Kind.FLOAT),
    FROM_UNSIGNED32(Kind.FLOAT),
    FROM_UNSIGNED64(Kind.FLOAT),
    TO_SIGNED32(Kind.FLOAT),
    TO_SIGNED64(Kind.FLOAT),
    TO_UNSIGNED32(Kind.FLOAT),
    TO_UNSIGNED64(Kind.FLOAT),
    WIDEN(Kind.FLOAT),
    NARROW(Kind.FLOAT),

    COPY32(Kind.MOVE),
    COPY64(Kind.MOVE),
    HIGH(Kind.MOVE),
    PACK(Kind.MOVE),
    DEFINE(Kind.MOVE),
    SELECT(Kind.MOVE),
    RESTORE(Kind.MOVE),

    /** Loads from {@code a + b}. */
    LOAD8(Kind.LOAD),
    LOAD16(Kind.LOAD),
    LOAD32(Kind.LOAD),
    LOAD64(Kind.LOAD),
    /** Stores {@code c} at {@code a + b}. */
    STORE8(Kind.STORE),
    STORE16(Kind.STORE),
    STORE32(Kind.STORE),
    STORE64(Kind.STORE),

    /** Makes {@code a + b} the stack pointer. */
    SET_SP(Kind.STACK),
    CHECK_ALIGNED(Kind.SERVICE),
    CHECK_KEPT(Kind.SERVICE),
    PUSH(Kind.SERVICE),
    POP(Kind.SERVICE),
    PASS(Kind.SERVICE),
    LIBRARY(Kind.SERVICE),
    TRACE(Kind.SERVICE),

    JUMP(Kind.CONTROL),
    /** Compares {@code a} with {@code b}, and is taken unless the result equals the constant {@code c}. */
    IF_EQUAL32(EQUAL32),
    IF_EQUAL64(EQUAL64),
    IF_LESS32(LESS32),
    IF_LESS64(LESS64),
    IF_BELOW32(BELOW32),
    IF_BELOW64(BELOW64),
    CALL(Kind.CONTROL),
    /** Checks that sp, in {@code a}, has its value from function entry, and jumps to another function. */
    TAIL_CALL(Kind.CONTROL),
    RETURN(Kind.CONTROL),
    JUMP_TO_ADDRESS(Kind.CONTROL),
    TRAP(Kind.CONTROL);

    /** How an operation treats {@link Poison}, and which class implements it. */
    public enum Kind {
        /** Computes from defined values: {@link IntegerOps}. */
        INTEGER,
        /** Computes from defined values: {@link FloatOps}. */
        FLOAT,
        /** Passes values on, defined or not: {@link MoveOps}. */
        MOVE,
        /** Implemented by {@code GuestMemory}. */
        LOAD,
        /** Implemented by {@code GuestMemory}. */
        STORE,
        /** Implemented by {@code GuestMemory}. */
        STACK,

        /** Implemented by {@code MachineState}. */
        SERVICE,
        /** Ends a segment. */
        CONTROL
    }

    private static final MicroOpcode[] ALL = values();

    private final Kind kind;
    private final @Nullable MicroOpcode comparison;

    MicroOpcode() {
        this(Kind.INTEGER);
    }

    MicroOpcode(Kind kind) {
        this.kind = kind;
        this.comparison = null;
    }

    MicroOpcode(MicroOpcode comparison) {
        this.kind = Kind.CONTROL;
        this.comparison = comparison;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether an undefined input makes the result undefined. */
    public boolean computes() {
        return kind == Kind.INTEGER || kind == Kind.FLOAT;
    }

    public boolean accessesMemory() {
        return kind == Kind.LOAD || kind == Kind.STORE;
    }

    public boolean branches() {
        return comparison != null;
    }

    /** Whether the operation looks at the values of its inputs, so that poison in one must be noticed. */
    public boolean needsValues() {
        return computes() || branches();
    }

    /** What a branch tests. */
    public MicroOpcode comparison() {
        return Objects.requireNonNull(comparison);
    }

    /** Returns this 32-bit opcode, or its 64-bit variant if {@code bits} is 64. */
    @SuppressWarnings("EnumOrdinal") // The order is part of this table, as the class comment says.
    public MicroOpcode sized(int bits) {
        return bits == 64 ? ALL[ordinal() + 1] : this;
    }

    /** The result of an operation that {@link #computes} or moves, whether or not its inputs are defined. */
    public long apply(long a, long b, long c) {
        if (kind == Kind.MOVE) {
            return MoveOps.apply(this, a, b, c);
        }
        if (Poison.is(a) || Poison.is(b) || Poison.is(c)) {
            return Poison.propagate(this, a, b, c);
        }
        return kind == Kind.INTEGER ? IntegerOps.apply(this, a, b) : FloatOps.apply(this, a, b, c);
    }
}
