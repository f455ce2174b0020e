package sysy.aarch64;

/** The name of a block, as the target of a branch. */
public record Label(String name) implements Operand {
    @Override
    public String toString() {
        return name;
    }
}
