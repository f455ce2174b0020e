package sysy.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An SSA value: anything that can be an operand. Every value except a constant has a use list. Compare values with
 * {@code equals}: constants are equal by content, all others by identity.
 */
public abstract sealed class Value permits Constant, Global, Parameter, Instruction {
    private final Type type;
    private @Nullable Use firstUse;
    private int useCount;

    Value(Type type) {
        this.type = type;
    }

    public final Type type() {
        return type;
    }

    /** Returns whether this is an instruction with the opcode {@code op}. */
    public boolean is(Op op) {
        return false;
    }

    /** Returns whether this is an integer constant equal to {@code value}. */
    public boolean isConstant(long value) {
        return false;
    }

    public final int useCount() {
        return useCount;
    }

    public final boolean isUnused() {
        return useCount == 0;
    }

    /** Returns a copy of the use list. */
    public final List<Use> uses() {
        List<Use> uses = new ArrayList<>(useCount);
        for (Use use = firstUse; use != null; use = use.next) {
            uses.add(use);
        }
        return uses;
    }

    /** Returns the user of each use. An instruction that uses this value twice is listed twice. */
    public final List<Instruction> users() {
        List<Instruction> users = new ArrayList<>(useCount);
        for (Use use = firstUse; use != null; use = use.next) {
            users.add(use.user());
        }
        return users;
    }

    public final void replaceUsesWith(Value replacement) {
        while (firstUse != null && !replacement.equals(this)) {
            firstUse.set(replacement);
        }
    }

    void link(Use use) {
        use.previous = null;
        use.next = firstUse;
        if (firstUse != null) {
            firstUse.previous = use;
        }
        firstUse = use;
        useCount++;
    }

    void unlink(Use use) {
        if (use.previous == null) {
            firstUse = use.next;
        } else {
            use.previous.next = use.next;
        }
        if (use.next != null) {
            use.next.previous = use.previous;
        }
        useCount--;
    }
}
