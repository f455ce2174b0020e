package sysy.aarch64;

/** An integer immediate. {@link Immediates} tests which values each kind of instruction can encode. */
public record Imm(long value) implements Operand {
    public static final Imm ZERO = new Imm(0);

    @Override
    public String toString() {
        return "#" + value;
    }
}
