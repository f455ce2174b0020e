package sysy.aarch64;

/**
 * The address of a function or data object, plus a constant byte offset.
 *
 * @param low12 whether this is the {@code :lo12:} relocation: the offset within the page that {@code adrp} computes
 */
public record Symbol(String name, long offset, boolean low12) implements Operand {
    public Symbol(String name) {
        this(name, 0, false);
    }

    public Symbol plus(long bytes) {
        return new Symbol(name, offset + bytes, low12);
    }

    public Symbol lowBits() {
        return new Symbol(name, offset, true);
    }

    @Override
    public String toString() {
        return (low12 ? ":lo12:" : "") + name + (offset == 0 ? "" : offset > 0 ? "+" + offset : Long.toString(offset));
    }
}
