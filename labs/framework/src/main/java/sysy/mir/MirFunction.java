package sysy.mir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import sysy.aarch64.Abi;
import sysy.aarch64.Label;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.Reg;
import sysy.aarch64.StackSlot;
import sysy.aarch64.View;
import sysy.aarch64.VirtualReg;

/** A machine function: its basic blocks in layout order, entry first, and its virtual registers and stack slots. */
public final class MirFunction {
    /** The suffix that is appended to a function's name to form the assembly label of its cold blocks. */
    public static final String COLD_SUFFIX = ".cold";

    private final String name;
    private final List<Block> blocks = new ArrayList<>();
    private final Map<String, Block> blocksByLabel = new HashMap<>();
    private final List<StackSlot> slots = new ArrayList<>();
    private Stage stage = Stage.SELECTED;
    private PhysRegs clobbers = Abi.CALLER_SAVED;
    private int nextVirtualRegNumber;
    private int nextSlotNumber;
    private int nextLabelNumber;

    public MirFunction(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public Stage stage() {
        return stage;
    }

    /** Sets the stage. The pipeline calls this after a task has run. */
    public void setStage(Stage newStage) {
        stage = newStage;
    }

    /** Returns the clobber set that callers assume. No pass may write a caller-saved register outside it. */
    public PhysRegs clobbers() {
        return clobbers;
    }

    public void setClobbers(PhysRegs regs) {
        clobbers = regs;
    }

    /**
     * Returns the mutable block list, in layout order. The first block is the entry and must have no predecessors.
     */
    public List<Block> blocks() {
        return blocks;
    }

    public Block entry() {
        return blocks.getFirst();
    }

    public Block block(Label label) {
        Block block = blocksByLabel.get(label.name());
        if (block == null) {
            throw new IllegalArgumentException(name + " has no block " + label);
        }
        return block;
    }

    /** Appends and returns an empty block with a new label. */
    public Block newBlock() {
        while (blocksByLabel.containsKey("L" + nextLabelNumber)) {
            nextLabelNumber++;
        }
        return newBlock(new Label("L" + nextLabelNumber));
    }

    /** Appends and returns an empty block with {@code label}, which must be unique in the function. */
    public Block newBlock(Label label) {
        Block block = new Block(label);
        if (blocksByLabel.putIfAbsent(label.name(), block) != null) {
            throw new IllegalArgumentException(name + " already has a block " + label);
        }
        blocks.add(block);
        return block;
    }

    /** Returns a snapshot of all instructions, in layout order. */
    public List<Instr> instructions() {
        List<Instr> all = new ArrayList<>();
        for (Block block : blocks) {
            all.addAll(block.instructions());
        }
        return all;
    }

    /** Returns a new virtual register. {@code width} must be W, X, S, D or Q. */
    public VirtualReg newReg(View width) {
        return new VirtualReg(nextVirtualRegNumber++, width);
    }

    /** Reserves the number of {@code reg}, so that {@link #newReg} never returns it. */
    public void declare(VirtualReg reg) {
        nextVirtualRegNumber = Math.max(nextVirtualRegNumber, reg.number() + 1);
    }

    /** Returns the exclusive upper bound of {@link Reg#index}: the length of an array indexed by register. */
    public int regCount() {
        return PhysReg.COUNT + nextVirtualRegNumber;
    }

    /** Returns the virtual registers that are used or defined, in order of number. */
    public List<VirtualReg> virtualRegs() {
        VirtualReg[] regsByNumber = new VirtualReg[nextVirtualRegNumber];
        Consumer<Reg> collector = reg -> {
            if (reg instanceof VirtualReg virtual) {
                regsByNumber[virtual.number()] = virtual;
            }
        };
        for (Instr instr : instructions()) {
            instr.uses().forEach(collector);
            instr.defs().forEach(collector);
        }
        return Arrays.stream(regsByNumber).filter(Objects::nonNull).toList();
    }

    /** Returns the physical registers that any instruction defines or clobbers. */
    public PhysRegs writtenRegs() {
        PhysRegs written = PhysRegs.NONE;
        for (Instr instr : instructions()) {
            written = written.union(instr.written());
        }
        return written;
    }

    /** Returns the mutable list of stack slots. Remove a slot only if no instruction references it. */
    public List<StackSlot> slots() {
        return slots;
    }

    public StackSlot newLocal(int size, int alignment) {
        return declare(new StackSlot(nextSlotNumber, StackSlot.Kind.LOCAL, size, alignment, 0));
    }

    public StackSlot newSpillSlot(View width) {
        return declare(new StackSlot(nextSlotNumber, StackSlot.Kind.SPILL, width.bytes(), width.bytes(), 0));
    }

    /** Creates a slot for the stack argument that is {@code position} bytes above sp at the call. */
    public StackSlot newArgumentSlot(StackSlot.Kind kind, int position) {
        return declare(
                new StackSlot(nextSlotNumber, kind, Abi.STACK_ARGUMENT_BYTES, Abi.STACK_ARGUMENT_BYTES, position));
    }

    /** Adds {@code slot}, reserves its number and returns it. */
    public StackSlot declare(StackSlot slot) {
        nextSlotNumber = Math.max(nextSlotNumber, slot.number() + 1);
        slots.add(slot);
        return slot;
    }

    /** Assigns a new id to each instruction whose id is 0 or duplicates that of an earlier instruction. */
    public void numberInstructions() {
        int maxId = 0;
        for (Instr instr : instructions()) {
            maxId = Math.max(maxId, instr.id());
        }
        BitSet seenIds = new BitSet();
        seenIds.set(0);
        for (Block block : blocks) {
            for (ListIterator<Instr> iterator = block.instructions().listIterator(); iterator.hasNext(); ) {
                Instr instr = iterator.next();
                if (seenIds.get(instr.id())) {
                    iterator.set(instr.withNotes(instr.notes().withId(++maxId)));
                }
                seenIds.set(instr.id());
            }
        }
    }

    /** Returns an independent copy. Instructions are immutable and therefore shared, which makes this cheap. */
    public MirFunction copy() {
        MirFunction copy = new MirFunction(name);
        copy.restore(this);
        return copy;
    }

    /** Replaces the contents of this function with a copy of those of {@code other}. */
    public void restore(MirFunction other) {
        blocks.clear();
        blocksByLabel.clear();
        for (Block block : other.blocks) {
            Block blockCopy = newBlock(block.label());
            blockCopy.instructions().addAll(block.instructions());
            blockCopy.setAlignment(block.alignment());
            blockCopy.setCold(block.isCold());
            blockCopy.setSettled(block.isSettled());
        }
        slots.clear();
        slots.addAll(other.slots);
        stage = other.stage;
        clobbers = other.clobbers;
        nextVirtualRegNumber = other.nextVirtualRegNumber;
        nextSlotNumber = other.nextSlotNumber;
        nextLabelNumber = other.nextLabelNumber;
    }

    @Override
    public String toString() {
        return name;
    }
}
