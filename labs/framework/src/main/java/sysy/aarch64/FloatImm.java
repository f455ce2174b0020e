package sysy.aarch64;

/** A floating-point immediate, for {@code fmov} and for comparing with zero. */
public record FloatImm(double value) implements Operand {
    @Override
    public String toString() {
        return "#" + value;
    }
}
