package sysy.mir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Effect;
import sysy.aarch64.Label;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.OperandSpec;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.SchedClass;
import sysy.aarch64.StackSlot;
import sysy.aarch64.Symbol;
import sysy.aarch64.Syntax;
import sysy.aarch64.View;
import sysy.aarch64.VirtualReg;

/**
 * An immutable machine instruction. The {@code with} and {@code map} methods return a modified copy that keeps the
 * {@link Notes} (instruction metadata); the caller stores the copy in the block's list. Equality is by identity.
 *
 * <p>An instruction reads all its {@link #uses} before it writes any of its {@link #defs}, so a def may share a
 * register with an operand whose live range ends here. A register can be in both lists.
 */
public final class Instr {
    private final Opcode opcode;
    private final List<Operand> operands;
    private final Linkage linkage;
    private final Notes notes;
    private final List<Reg> uses;
    private final List<Reg> defs;

    public Instr(Opcode opcode, List<Operand> operands, Linkage linkage, Notes notes) {
        if (operands.size() != opcode.specs().size()) {
            throw new IllegalArgumentException(opcode.problemWith(operands).orElseThrow());
        }
        this.opcode = opcode;
        this.operands = List.copyOf(operands);
        this.linkage = linkage;
        StackSlot slot = slot();
        this.notes = slot == null || opcode == Opcode.LEA ? notes : notes.withRegion(Region.of(slot));
        this.uses = collectRegs(OperandSpec.Role.DEF, linkage.inputs(), linkage.kept());
        this.defs = collectRegs(OperandSpec.Role.USE, linkage.outputs(), PhysRegs.NONE);
    }

    public static Instr of(Opcode opcode, Operand... operands) {
        return new Instr(opcode, List.of(operands), Linkage.NONE, Notes.NONE);
    }

    private List<Reg> collectRegs(
            OperandSpec.Role excludedRole, List<RegOperand> implicitOperands, PhysRegs preservedRegs) {
        List<Reg> regs = new ArrayList<>(3);
        Consumer<Reg> collector = reg -> {
            if (reg != PhysReg.ZR && !regs.contains(reg)) {
                regs.add(reg);
            }
        };
        for (int i = 0; i < operands.size(); i++) {
            if (role(i) != excludedRole) {
                operands.get(i).forEachReg(collector);
            } else if (operands.get(i) instanceof Address address && address.writesBack()) {
                address.base().forEachReg(collector);
            }
        }
        for (RegOperand operand : implicitOperands) {
            collector.accept(operand.reg());
        }
        if (!preservedRegs.isEmpty()) {
            preservedRegs.forEach(collector);
        }
        return List.copyOf(regs);
    }

    public Opcode opcode() {
        return opcode;
    }

    public List<Operand> operands() {
        return operands;
    }

    public Operand operand(int index) {
        return operand(index, Operand.class);
    }

    private <T> T operand(int index, Class<T> kind) {
        Operand operand = index >= 0 && index < operands.size() ? operands.get(index) : null;
        if (!kind.isInstance(operand)) {
            throw new IllegalArgumentException("'" + this + "' has no " + kind.getSimpleName() + " at index " + index);
        }
        return kind.cast(operand);
    }

    /** Returns the operand at {@code index}, which must be a {@link RegOperand}. */
    public RegOperand reg(int index) {
        return operand(index, RegOperand.class);
    }

    public OperandSpec.Role role(int index) {
        return opcode.specs().get(index).role();
    }

    public Linkage linkage() {
        return linkage;
    }

    public Notes notes() {
        return notes;
    }

    public int id() {
        return notes.id();
    }

    /** Returns the registers read, without duplicates, including a call's arguments. Excludes the zero register. */
    public List<Reg> uses() {
        return uses;
    }

    /**
     * Returns the registers defined, without duplicates, including a call's result. See also {@link #clobbers()}.
     */
    public List<Reg> defs() {
        return defs;
    }

    /** Returns the clobbered registers, whose contents are undefined afterwards. Only calls clobber registers. */
    public PhysRegs clobbers() {
        return linkage.clobbers();
    }

    /**
     * Returns the registers in which a value of {@code width} is clobbered. A call preserves only the low 64 bits
     * of the callee-saved float registers.
     */
    public PhysRegs clobbers(View width) {
        return isCall() && width.bytes() > 8 ? clobbers().union(Abi.CALLEE_SAVED_FLOAT) : clobbers();
    }

    /** Returns the physical registers that this instruction defines or clobbers. */
    public PhysRegs written() {
        PhysRegs written = clobbers();
        for (Reg reg : defs) {
            written = reg instanceof PhysReg physical ? written.plus(physical) : written;
        }
        return written;
    }

    public boolean has(Effect effect) {
        return opcode.has(effect);
    }

    public boolean isCall() {
        return has(Effect.CALLS);
    }

    /** Whether this is a branch, a jump, a return or a tail call. These occur only at the end of a block. */
    public boolean isTerminator() {
        return has(Effect.BRANCHES) || has(Effect.JUMPS) || has(Effect.EXITS);
    }

    public boolean accessesMemory() {
        return has(Effect.LOADS) || has(Effect.STORES);
    }

    /**
     * Whether the instruction has an effect even if its defs are dead. Setting the flags counts as a side effect.
     */
    public boolean hasSideEffects() {
        return has(Effect.STORES) || has(Effect.SETS_FLAGS) || isTerminator() || defs.contains(PhysReg.SP);
    }

    /** Whether this is a register-to-register move, including partial and cross-class moves. */
    public boolean isMove() {
        return opcode == Opcode.MOV || opcode == Opcode.FMOV || opcode == Opcode.MOV_V;
    }

    /**
     * Whether this is a full copy of {@code reg(1)} to {@code reg(0)}, and so a candidate for coalescing. Both are
     * in the same register class, and neither is sp or the zero register.
     */
    public boolean isCopy() {
        return isMove() && reg(0).view() == reg(1).view() && isFullRegister(reg(0)) && isFullRegister(reg(1));
    }

    private static boolean isFullRegister(RegOperand operand) {
        return operand.reg() instanceof VirtualReg virtual
                ? virtual.width().bytes() == operand.view().bytes()
                : operand.reg() != PhysReg.SP && operand.reg() != PhysReg.ZR;
    }

    /**
     * Whether this instruction is rematerializable: it reads no register and defines the same value in
     * {@code reg(0)} at any point in the function. An allocator may re-execute it instead of spilling its result
     * (rematerialization).
     */
    public boolean isConstant() {
        return switch (opcode) {
            case LI, LA, LEA, MOV_IMM, ADRP, FMOV_IMM, MOVI, MVNI -> true;
            case LDR -> address().base() instanceof StackSlot slot && slot.kind() == StackSlot.Kind.INCOMING;
            default -> false;
        };
    }

    /** Returns the address operand of a load, a store or a {@code lea}. */
    public Address address() {
        return operand(operands.size() - 1, Address.class);
    }

    /** Returns the stack slot that this instruction references, or null if there is none. */
    public @Nullable StackSlot slot() {
        return !operands.isEmpty()
                        && operands.getLast() instanceof Address address
                        && address.base() instanceof StackSlot slot
                ? slot
                : null;
    }

    /** Returns the access size of a load or store, in bytes. */
    public int accessBytes() {
        return opcode.accessBytes(operands);
    }

    /** Returns the target label of a branch or jump. */
    public Label target() {
        return operand(operands.size() - 1, Label.class);
    }

    /** Returns the callee's symbol name, for a call or tail call. */
    public String callee() {
        return ((Symbol) operands.getFirst()).name();
    }

    public SchedClass schedClass() {
        return opcode.schedClass(operands);
    }

    /** Returns a replacement instruction with the same linkage and metadata. */
    public Instr with(Opcode newOpcode, Operand... newOperands) {
        return new Instr(newOpcode, List.of(newOperands), linkage, notes);
    }

    public Instr withOperand(int index, Operand operand) {
        List<Operand> changed = new ArrayList<>(operands);
        changed.set(index, operand);
        return new Instr(opcode, changed, linkage, notes);
    }

    public Instr withAddress(Address address) {
        return withOperand(operands.size() - 1, address);
    }

    public Instr withTarget(Label label) {
        return withOperand(operands.size() - 1, label);
    }

    public Instr withNotes(Notes newNotes) {
        return new Instr(opcode, operands, linkage, newNotes);
    }

    public Instr withLinkage(Linkage newLinkage) {
        return new Instr(opcode, operands, newLinkage, notes);
    }

    /**
     * Returns a copy with {@code replacement} applied to each register in the explicit operands. The implicit
     * operands of a call or return are unchanged.
     */
    public Instr mapRegs(UnaryOperator<Reg> replacement) {
        return mapRegs(replacement, replacement);
    }

    /**
     * Returns a copy with {@code useMapping} applied to the uses and {@code defMapping} to the defs. A tied operand, which
     * is both, is mapped by {@code useMapping}: see {@link #tiedReg}.
     */
    public Instr mapRegs(UnaryOperator<Reg> useMapping, UnaryOperator<Reg> defMapping) {
        Operand[] changed = new Operand[operands.size()];
        try {
            for (int i = 0; i < changed.length; i++) {
                changed[i] = operands.get(i).mapRegs(role(i) == OperandSpec.Role.DEF ? defMapping : useMapping);
            }
        } catch (RuntimeException e) {
            throw InstructionContextException.attachContext(this, e);
        }
        return with(opcode, changed);
    }

    /**
     * Returns the register of the tied (two-address) operand, which is both read and written, as in {@code movk} or
     * a post-indexed base. Returns null if there is none.
     */
    public @Nullable Reg tiedReg() {
        if (accessesMemory() && address().writesBack()) {
            return ((RegOperand) address().base()).reg();
        }
        return !operands.isEmpty() && role(0) == OperandSpec.Role.USE_DEF ? defs.getFirst() : null;
    }

    /** Returns the instruction in assembly syntax, without linkage or metadata. */
    @Override
    public String toString() {
        return Syntax.print(opcode, operands);
    }
}
