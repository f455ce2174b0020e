package sysy.mir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Effect;
import sysy.aarch64.Label;

/**
 * A machine basic block: a label and its instructions. It ends with at most one conditional branch, followed by at
 * most one jump, return or tail call. Without the latter it falls through to the next block in layout order.
 */
public final class Block {
    private final Label label;
    private final List<Instr> instructions = new ArrayList<>();
    private int alignment = 4;
    private boolean isCold;
    private boolean isSettled;

    Block(Label label) {
        this.label = label;
    }

    public Label label() {
        return label;
    }

    /** Returns the mutable instruction list. Changes to it change the block. */
    public List<Instr> instructions() {
        return instructions;
    }

    public void add(Instr instr) {
        instructions.add(instr);
    }

    public void setInstructions(List<Instr> replacement) {
        List<Instr> copy = new ArrayList<>(replacement);
        instructions.clear();
        instructions.addAll(copy);
    }

    /** Replaces each instruction with the list, possibly empty, that {@code replacement} returns for it. */
    public void rewrite(java.util.function.Function<Instr, List<Instr>> replacement) {
        List<Instr> rewritten = new ArrayList<>(instructions.size());
        for (Instr instr : instructions) {
            try {
                rewritten.addAll(replacement.apply(instr));
            } catch (RuntimeException e) {
                throw InstructionContextException.attachContext(instr, e);
            }
        }
        setInstructions(rewritten);
    }

    /**
     * Returns a mutable view of the instructions before the terminators. Appending inserts before the terminators.
     */
    public List<Instr> body() {
        return instructions.subList(0, findFirstTerminatorIndex());
    }

    /** Returns a mutable view of the terminators: the conditional branch, jump, return or tail call. */
    public List<Instr> terminators() {
        return instructions.subList(findFirstTerminatorIndex(), instructions.size());
    }

    private int findFirstTerminatorIndex() {
        int index = instructions.size();
        while (index > 0 && instructions.get(index - 1).isTerminator()) {
            index--;
        }
        return index;
    }

    public Optional<Instr> conditionalBranch() {
        List<Instr> terminators = terminators();
        return !terminators.isEmpty() && terminators.getFirst().has(Effect.BRANCHES)
                ? Optional.of(terminators.getFirst())
                : Optional.empty();
    }

    public boolean fallsThrough() {
        return !endsWith(Effect.JUMPS) && !isExit();
    }

    /** Whether the block ends with a return or a tail call. */
    public boolean isExit() {
        return endsWith(Effect.EXITS);
    }

    private boolean endsWith(Effect effect) {
        return !instructions.isEmpty() && instructions.getLast().has(effect);
    }

    /** Returns the alignment of the block's start address, in bytes. */
    public int alignment() {
        return alignment;
    }

    public void setAlignment(int bytes) {
        alignment = bytes;
    }

    /**
     * Whether the block is cold (hot/cold splitting). Cold blocks come last in their function and are emitted after
     * all hot code, so there must be no fall-through between a hot and a cold block.
     */
    public boolean isCold() {
        return isCold;
    }

    public void setCold(boolean cold) {
        isCold = cold;
    }

    /**
     * Whether block placement should avoid inverting this block's conditional branch. Only the post-link optimizer
     * sets this hint.
     */
    public boolean isSettled() {
        return isSettled;
    }

    public void setSettled(boolean settled) {
        isSettled = settled;
    }

    // Equality is by identity, but hashing the label keeps the iteration order of a HashMap deterministic.
    @Override
    public int hashCode() {
        return label.name().hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        return label.name();
    }
}
