package sysy.sim.jit;

import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_2;
import static org.objectweb.asm.Opcodes.IFLT;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.IF_ICMPGT;
import static org.objectweb.asm.Opcodes.IF_ICMPLT;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISHR;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LAND;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LOR;
import static org.objectweb.asm.Opcodes.LSHL;
import static org.objectweb.asm.Opcodes.LSHR;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.LSUB;
import static org.objectweb.asm.Opcodes.SIPUSH;

import java.util.BitSet;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import sysy.sim.interpreter.FlatMemoryRegion;
import sysy.sim.interpreter.GuestMemory;
import sysy.sim.interpreter.MachineState;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.Poison;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.Uop;

/**
 * Emits the inline fast path of a load, store or sp adjustment in the {@link FlatMemoryRegion}. Every other case
 * takes a side exit, so the interpreter raises all faults. The guards are inlined, not called, so that the JVM
 * profiles each access separately and prunes untaken exits.
 */
final class MemoryAccessEmitter {
    /** The largest frame that is poisoned word by word when it is released. */
    private static final int MAX_RELEASED_BYTES = 128;

    /** An index into the flat memory region: a JVM local plus a constant word offset. */
    private record WordIndex(int local, int wordOffset) {}

    private final MachineState machine;
    private final RegionClass regionClass;
    private final MethodVisitor method;
    private final LocalVariableMap localMap;
    private final int[] flatWords;
    private final long origin;
    private final int sp;

    /** The cells whose cached flat memory index is valid. */
    private final BitSet cachedIndexes = new BitSet();

    MemoryAccessEmitter(MachineState machine, RegionClass regionClass, LocalVariableMap localMap) {
        this.machine = machine;
        this.regionClass = regionClass;
        this.method = regionClass.method;
        this.localMap = localMap;
        this.flatWords = machine.memory.getFlatWords();
        this.origin = machine.memory.getFlatBase();
        this.sp = machine.code.spCell();
    }

    static boolean handles(MachineState machine, int pc) {
        Uop uop = machine.code.uops()[pc];
        return !machine.memory.needsSlowPath(pc)
                && switch (uop.op()) {
                    case LOAD32, LOAD64, STORE32, STORE64 -> true;
                    case SET_SP ->
                        uop.a() == machine.code.spCell()
                                && hasSmallOffset(machine, uop)
                                && machine.cells[uop.b()] <= MAX_RELEASED_BYTES;
                    default -> false;
                };
    }

    /**
     * Whether {@code uop} accesses a small nonnegative offset from sp, which needs no address check once sp is
     * checked. The flat memory region includes the gap above the stack.
     */
    static boolean isInFrame(MachineState machine, Uop uop) {
        return uop.a() == machine.code.spCell() && hasSmallOffset(machine, uop) && machine.cells[uop.b()] >= 0;
    }

    private static boolean hasSmallOffset(MachineState machine, Uop uop) {
        long offset = machine.cells[uop.b()];
        return machine.code.constants().get(uop.b())
                && Math.abs(offset) < ProgramImage.GAP - Long.BYTES
                && offset % 4 == 0;
    }

    void startBlock() {
        cachedIndexes.clear();
    }

    void invalidateIndex(int cell) {
        cachedIndexes.clear(cell);
    }

    /**
     * Whether {@code pc} is a 64-bit access that last moved poison. Such an access is specialized for that value,
     * and others for non-sentinel words.
     */
    static boolean movesToken(MachineState machine, int pc) {
        return Poison.is(machine.memory.getLastValue(pc));
    }

    void emitAccess(Uop uop, int pc) {
        Label sideExit = localMap.getExitLabel(pc);
        if (uop.op() == MicroOpcode.SET_SP) {
            emitSpAdjustment(uop, sideExit);
            return;
        }
        WordIndex wordIndex = emitAddressCheck(uop, sideExit);
        boolean isLoad = uop.op().kind() == MicroOpcode.Kind.LOAD;
        Label end = localMap.exitIfOutOfBounds(pc);
        if (movesToken(machine, pc)) {
            emitTokenMove(uop, wordIndex, machine.memory.getLastValue(pc), sideExit);
        } else if (isLoad) {
            emitLoad(uop, wordIndex, sideExit);
        } else {
            emitStore(uop, wordIndex, sideExit);
        }
        method.visitLabel(end);
    }

    private void emitLoad(Uop uop, WordIndex wordIndex, Label sideExit) {
        for (int i = 0; i < getWordCount(uop); i++) {
            pushElement(wordIndex, i);
            method.visitInsn(IALOAD);
            method.visitInsn(DUP);
            method.visitVarInsn(ISTORE, LocalVariableMap.WORDS + i);
            exitIfSentinel(sideExit);
        }
        method.visitVarInsn(ILOAD, LocalVariableMap.WORDS);
        method.visitInsn(I2L);
        method.visitLdcInsn(0xffffffffL);
        method.visitInsn(LAND);
        if (getWordCount(uop) == 2) {
            method.visitVarInsn(ILOAD, LocalVariableMap.WORDS + 1);
            method.visitInsn(I2L);
            method.visitIntInsn(BIPUSH, Integer.SIZE);
            method.visitInsn(LSHL);
            method.visitInsn(LOR);
        }
        localMap.store(uop.d());
    }

    /**
     * Emits a store. If the guard on the second word fails, the interpreter repeats the first, which is idempotent.
     */
    private void emitStore(Uop uop, WordIndex wordIndex, Label sideExit) {
        for (int i = 0; i < getWordCount(uop); i++) {
            localMap.load(uop.c());
            if (i == 1) {
                method.visitIntInsn(BIPUSH, Integer.SIZE);
                method.visitInsn(LSHR);
            }
            method.visitInsn(L2I);
            method.visitInsn(DUP);
            method.visitVarInsn(ISTORE, LocalVariableMap.WORDS);
            exitIfSentinel(sideExit);
            pushElement(wordIndex, i);
            method.visitVarInsn(ILOAD, LocalVariableMap.WORDS);
            method.visitInsn(IASTORE);
        }
    }

    private void emitTokenMove(Uop uop, WordIndex wordIndex, long token, Label sideExit) {
        boolean isLoad = uop.op() == MicroOpcode.LOAD64;
        if (!isLoad) {
            localMap.load(uop.c());
            method.visitLdcInsn(token);
            method.visitInsn(LCMP);
            method.visitJumpInsn(IFNE, sideExit);
        }
        for (int i = 0; i < 2; i++) {
            pushElement(wordIndex, i);
            if (isLoad) {
                method.visitInsn(IALOAD);
                method.visitLdcInsn((int) (token >> (i * Integer.SIZE)));
                method.visitJumpInsn(IF_ICMPNE, sideExit);
            } else {
                method.visitLdcInsn((int) (token >> (i * Integer.SIZE)));
                method.visitInsn(IASTORE);
            }
        }
        if (isLoad) {
            method.visitLdcInsn(token);
            localMap.store(uop.d());
        }
    }

    private static int getWordCount(Uop uop) {
        return uop.op() == MicroOpcode.LOAD64 || uop.op() == MicroOpcode.STORE64 ? 2 : 1;
    }

    void pushAddress(Uop uop) {
        localMap.load(uop.a());
        if (uop.b() != Uop.ZERO) {
            localMap.load(uop.b());
            method.visitInsn(LADD);
        }
    }

    private void emitSpAdjustment(Uop uop, Label sideExit) {
        int words = (int) machine.cells[uop.b()] / 4;
        int local = getOrEmitIndex(sp, sideExit);
        method.visitVarInsn(ILOAD, local);
        method.visitLdcInsn(words < 0 ? -words : toWordIndex(ProgramImage.STACK_TOP) - words);
        method.visitJumpInsn(words < 0 ? IF_ICMPLT : IF_ICMPGT, sideExit);
        for (int i = 0; i < words; i++) {
            pushElement(new WordIndex(local, 0), i);
            method.visitLdcInsn(FlatMemoryRegion.UNINITIALIZED);
            method.visitInsn(IASTORE);
        }
        method.visitIincInsn(local, words);
        pushAddress(uop);
        localMap.store(sp);
        regionClass.pushConstant(machine.memory);
        localMap.load(sp);
        regionClass.emitCall(GuestMemory.class, "noteSp");
    }

    /**
     * Emits guards that jump to {@code sideExit} on a misaligned or forbidden access, and returns its word index.
     */
    private WordIndex emitAddressCheck(Uop uop, Label sideExit) {
        int local = LocalVariableMap.SCRATCH;
        int words = 0;
        if (hasSmallOffset(machine, uop)) {
            local = getOrEmitIndex(uop.a(), sideExit);
            words = (int) machine.cells[uop.b()] / 4;
        } else {
            pushAddress(uop);
            emitIndex(sideExit, local);
        }
        boolean isStore = uop.op().kind() == MicroOpcode.Kind.STORE;
        int last = words + getWordCount(uop) - 1;
        if (isStore && isInFrame(machine, uop)) {
            emitCompareAndBranch(local, IF_ICMPGE, toWordIndex(ProgramImage.STACK_TOP) - last, sideExit);
        } else if (isStore) {
            requireWritable(uop, local, words, last, sideExit);
        }
        return new WordIndex(local, words);
    }

    /** Emits guards that the store targets writable data, or the stack between sp and its top. */
    private void requireWritable(Uop uop, int local, int first, int last, Label sideExit) {

        Label allowed = new Label();
        emitCompareAndBranch(local, IF_ICMPGE, toWordIndex(machine.memory.dataStart) - first, allowed);
        emitCompareAndBranch(local, IF_ICMPGE, toWordIndex(ProgramImage.STACK_TOP) - last, sideExit);
        emitCompareAndBranch(local, IF_ICMPLT, -first, sideExit);
        pushAddress(uop);
        localMap.load(sp);
        method.visitInsn(LCMP);
        method.visitJumpInsn(IFLT, sideExit);

        method.visitLabel(allowed);
    }

    /** Returns the local with the word index of {@code base}, computed once for all constant offsets from it. */
    private int getOrEmitIndex(int base, Label sideExit) {
        if (!cachedIndexes.get(base)) {
            cachedIndexes.set(base);
            localMap.load(base);
            emitIndex(sideExit, localMap.getIndexLocal(base));
        }
        return localMap.getIndexLocal(base);
    }

    /** Turns the address on the JVM's stack into an index that is not negative. */
    private void emitIndex(Label sideExit, int local) {
        method.visitLdcInsn(origin);
        method.visitInsn(LSUB);
        method.visitInsn(DUP2);
        method.visitVarInsn(LSTORE, LocalVariableMap.WORDS);
        method.visitLdcInsn(FlatMemoryRegion.INVALID_OFFSET_MASK);
        method.visitInsn(LAND);
        method.visitInsn(LCONST_0);
        method.visitInsn(LCMP);
        method.visitJumpInsn(IFNE, sideExit);
        method.visitVarInsn(LLOAD, LocalVariableMap.WORDS);
        method.visitInsn(ICONST_2);
        method.visitInsn(LSHR);
        method.visitInsn(L2I);
        method.visitVarInsn(ISTORE, local);
    }

    /** Pushes the flat memory array and the index {@code distance} words after {@code wordIndex}. */
    private void pushElement(WordIndex wordIndex, int distance) {
        regionClass.pushConstant(flatWords);
        method.visitVarInsn(ILOAD, wordIndex.local());
        if (wordIndex.wordOffset() + distance != 0) {
            method.visitIntInsn(SIPUSH, wordIndex.wordOffset() + distance);
            method.visitInsn(IADD);
        }
    }

    private void emitCompareAndBranch(int local, int comparison, int bound, Label target) {
        method.visitVarInsn(ILOAD, local);
        method.visitLdcInsn(bound);
        method.visitJumpInsn(comparison, target);
    }

    private int toWordIndex(long address) {
        return (int) ((address - origin) >> 2);
    }

    private void exitIfSentinel(Label sideExit) {
        method.visitInsn(ICONST_0 + FlatMemoryRegion.SENTINEL_BITS);
        method.visitInsn(ISHR);
        method.visitLdcInsn(Poison.MARK >> FlatMemoryRegion.SENTINEL_BITS);
        method.visitJumpInsn(IF_ICMPEQ, sideExit);
    }
}
