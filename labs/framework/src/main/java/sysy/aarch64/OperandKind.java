package sysy.aarch64;

/**
 * An operand constraint: the operands that are legal at one position of an instruction. "Same size" refers to the
 * view of the instruction's first operand.
 */
public enum OperandKind {
    GPR("a w or x register of the same size"),
    GPR_OR_SP("a w or x register of the same size, or sp"),
    ANY_GPR("a w or x register"),
    W("a w register"),
    X("an x register"),
    FPR("an s or d register of the same size"),
    ANY_FPR("a b, h, s, d or q register"),
    FPR_OR_VECTOR("an s, d or vector register of the same size"),
    FPR_OR_ZERO("an s or d register of the same size, or #0.0"),
    VECTOR("a vector register of the same arrangement"),
    VECTOR_OR_LANE("a vector register of the same arrangement, or a lane"),
    VECTOR_OR_ZERO("a vector register of the same arrangement, or #0"),
    BYTES("a vector register arranged as 8b or 16b"),
    INTEGERS("a d or vector register of the same arrangement"),
    FLOATS("a vector register arranged as 2s, 4s or 2d"),
    SMALL_LANES("a vector register with lanes of at most 32 bits"),
    HALVES_OR_WORDS("a vector register with lanes of 16 or 32 bits"),
    LOW_HALF("a 64-bit vector with lanes of half the size"),
    HIGH_HALF("a 128-bit vector with lanes of half the size"),
    LOW_HALF_OR_LANE("a 64-bit vector with lanes of half the size, or one such lane"),
    HIGH_HALF_OR_LANE("a 128-bit vector with lanes of half the size, or one such lane"),
    WIDE("a 128-bit vector with lanes of twice the size"),
    PAIR("a vector of two lanes of the result's size"),
    REDUCED("a vector of four or more lanes of the result's size"),
    LIST("one to four consecutive vector registers"),
    LANE_LIST("a lane in braces"),
    MOVED_LANE("a lane that fits the result"),
    ANY_FLOAT("an s or d register"),
    OTHER_FLOAT("an s or d register of the other size"),
    ZERO("#0"),
    NARROW_BIT("a bit position in the narrow lane"),
    BYTE_POSITION("a byte position"),
    FRACTION_BITS("1 up to the number of bits in the integer"),
    TRAP_CODE("0 to 65535"),
    LIST_ADDRESS("a base register, perhaps advanced afterwards by a register or by the size of the access"),
    LANE("a lane of the same size"),
    GPR_OR_LANE("a w or x register, or a lane, of the lanes' size"),
    DATA("a scalar register of the same size"),
    TRANSFERRED("a register of the same number of bits"),
    SHIFTED("a register of the same size, perhaps shifted"),
    ARITHMETIC("a register, perhaps shifted or extended, or 0 to 4095, perhaps times 4096"),
    LOGICAL("a register, perhaps shifted, or a repeated run of ones"),
    SHIFT_AMOUNT("a register of the same size, or a bit position"),
    BIT("a bit position"),
    FIELD_WIDTH("a number of bits that fits in the register"),
    RIGHT_SHIFT("1 up to the number of bits in a lane"),
    COMPARED("a register of the same size, or 0 to 31"),
    FLAGS("0 to 15"),
    MOVE_IMMEDIATE("a constant that one mov can build; li takes any"),
    CHUNK("0 to 65535, shifted left by 0, 16, 32 or 48"),
    ANY_IMMEDIATE("a constant that fits in the register"),
    VECTOR_IMMEDIATE("a byte, perhaps shifted by whole bytes"),
    FLOAT_IMMEDIATE("a float from 0.125 to 31 in size, with four bits of fraction"),
    CONDITION("a condition such as eq"),
    LABEL("a label"),
    SYMBOL("a symbol"),
    ADDRESS("an address whose offset is -256 to 255, or up to 4095 times the access size, or a scaled index"),
    PAIR_ADDRESS("an address whose offset is -64 to 63 times the register size"),
    SLOT_ADDRESS("a stack slot with a constant offset");

    private final String description;

    OperandKind(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
