package sysy.ir;

import org.jspecify.annotations.Nullable;

/**
 * A use: one operand of one instruction. The uses of a value form a doubly linked use list (its def-use chain), so
 * replacing an operand takes constant time.
 */
public final class Use {
    private final Instruction user;
    private Value value;

    int index;

    @Nullable
    Use previous;

    @Nullable
    Use next;

    Use(Instruction user, int index, Value value) {
        this.user = user;
        this.index = index;
        this.value = value;
        value.link(this);
    }

    public Instruction user() {
        return user;
    }

    /** Returns the operand index in the user. */
    public int index() {
        return index;
    }

    public Value value() {
        return value;
    }

    /** Returns the user's block or, for a phi, the incoming block, at whose end the value is used. */
    public BasicBlock block() {
        return user instanceof Phi phi ? phi.source(index) : user.block();
    }

    public void set(Value replacement) {
        value.unlink(this);
        value = replacement;
        replacement.link(this);
    }
}
