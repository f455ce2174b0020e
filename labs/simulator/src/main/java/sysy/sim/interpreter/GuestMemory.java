package sysy.sim.interpreter;

import java.util.BitSet;
import sysy.asm.SectionKind;
import sysy.sim.interpreter.Trap.Reason;
import sysy.sim.uop.MoveOps;
import sysy.sim.uop.Poison;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.TranslatedProgram;

/**
 * Guest memory: loads and stores with fault checks. Each tries the {@link FlatMemoryRegion} first. Stores return 0,
 * since every micro-op has a result.
 *
 * <p>The stack below sp is kept poisoned, so a new frame is undefined and a load below sp needs no separate check.
 */
public final class GuestMemory {
    /** The result of a load that misses the fast path. The flat region never holds this as a value. */
    static final long FAST_PATH_MISS = FlatMemoryRegion.UNMAPPED;

    private static final int SMALL_FRAME_BYTES = 1024;

    /** Larger frames are poisoned only up to this total, or a loop that makes huge ones could run for hours. */
    private static final long MAX_POISONED_BYTES = 1L << 31;

    public final long dataStart;
    long sp = ProgramImage.STACK_TOP;

    /** The last load that found stack memory which nothing had written, or -1. */
    int lastFreshLoad = -1;

    private final ProgramImage image;
    private final PagedStorage words;

    private final BitSet slowPathAccesses = new BitSet();

    /** For each 64-bit access, the last value that it moved. */
    private final long[] lastValues;

    private long poisonedBytes;

    GuestMemory(TranslatedProgram code, MemoryBudget budget) {
        this.image = code.image();
        this.lastValues = new long[code.uops().length];
        this.words = new PagedStorage(image, budget);
        this.dataStart = image.getArea(SectionKind.DATA).start();
    }

    /** The array that {@link FlatMemoryRegion} works on. Only {@link #growFlatRegion} replaces it. */
    public int[] getFlatWords() {
        return words.flatWords;
    }

    /** The address of its first word. */
    public long getFlatBase() {
        return words.flatBase;
    }

    /** Grows the flat region after enough misses, or before compilation, and returns whether it grew. */
    public boolean growFlatRegion(boolean isForCompiler) {
        boolean grew = words.growFlatRegion(sp, isForCompiler);
        if (grew) {
            slowPathAccesses.clear();
        }
        return grew;
    }

    /** Whether the access or sp adjustment at {@code pc} has needed the slow path. */
    public boolean needsSlowPath(int pc) {
        return slowPathAccesses.get(pc);
    }

    public void markSlowPath(int pc) {
        slowPathAccesses.set(pc);
    }

    /**
     * Returns the last value moved at {@code pc}. Compiled code speculates that a save or restore repeats its
     * poison.
     */
    public long getLastValue(int pc) {
        return lastValues[pc];
    }

    /** For compiled code, which has done the rest of {@link #setSp} itself. */
    public void noteSp(long newSp) {
        sp = newSp;
    }

    public long load8(long base, long offset, int pc) {
        return load(base, offset, 1, pc);
    }

    public long load16(long base, long offset, int pc) {
        return load(base, offset, 2, pc);
    }

    public long load32(long base, long offset, int pc) {
        long value = tryLoad32(base + offset);
        return value == FAST_PATH_MISS ? load(base, offset, 4, pc) : value;
    }

    public long load64(long base, long offset, int pc) {
        long value = tryLoad64(base + offset, pc);
        return value == FAST_PATH_MISS ? load(base, offset, 8, pc) : value;
    }

    public long store8(long base, long offset, long value, int pc) {
        return store(base, offset, 1, value, pc);
    }

    public long store16(long base, long offset, long value, int pc) {
        return store(base, offset, 2, value, pc);
    }

    public long store32(long base, long offset, long value, int pc) {
        return tryStore32(base + offset, value) ? 0 : store(base, offset, 4, value, pc);
    }

    public long store64(long base, long offset, long value, int pc) {
        return tryStore64(base + offset, value, pc) ? 0 : store(base, offset, 8, value, pc);
    }

    long tryLoad32(long address) {
        int index = findIndex(address, 1);
        return index < 0 || FlatMemoryRegion.isSentinel(words.flatWords[index])
                ? FAST_PATH_MISS
                : Integer.toUnsignedLong(words.flatWords[index]);
    }

    long tryLoad64(long address, int pc) {
        int index = findIndex(address, 2);
        long value = index < 0 ? FAST_PATH_MISS : FlatMemoryRegion.read64(words.flatWords, index);
        lastValues[pc] = value;
        return FlatMemoryRegion.isStoredVerbatim(value) ? value : FAST_PATH_MISS;
    }

    boolean tryStore32(long address, long value) {
        int index = findWritableIndex(address, 1);
        if (index < 0 || FlatMemoryRegion.isSentinel((int) value)) {
            return false;
        }
        words.flatWords[index] = (int) value;
        return true;
    }

    boolean tryStore64(long address, long value, int pc) {
        lastValues[pc] = value;
        int index = findWritableIndex(address, 2);
        if (index < 0 || !FlatMemoryRegion.isStoredVerbatim(value)) {
            return false;
        }
        FlatMemoryRegion.write64(words.flatWords, index, value);
        return true;
    }

    public long setSp(long base, long offset, int pc) {
        long newSp = Poison.is(base) ? base : base + offset;
        if (newSp < ProgramImage.STACK_LIMIT || newSp > ProgramImage.STACK_TOP) {
            throw createSpTrap(newSp, pc);
        }
        if (newSp > sp) {
            poisonReleasedStack(newSp, pc);
        }
        sp = newSp;
        return newSp;
    }

    private void poisonReleasedStack(long newSp, int pc) {
        if (newSp - sp <= SMALL_FRAME_BYTES && sp >= words.flatBase) {
            int[] window = words.flatWords;
            int end = (int) ((newSp - words.flatBase) >> 2);
            for (int i = (int) ((sp - words.flatBase) >> 2); i < end; i++) {
                window[i] = FlatMemoryRegion.UNINITIALIZED;
            }
        } else {
            poisonedBytes += newSp - sp;
            long end = poisonedBytes > MAX_POISONED_BYTES ? Math.min(newSp, sp + SMALL_FRAME_BYTES) : newSp;
            words.fill(sp & ~3, end & ~3, FlatMemoryRegion.UNINITIALIZED, pc);
        }
    }

    private static Trap createSpTrap(long newSp, int pc) {
        if (Poison.is(newSp)) {
            return new Trap(Reason.UNDEFINED_ADDRESS, newSp, pc);
        }
        return newSp < ProgramImage.STACK_LIMIT && newSp > ProgramImage.BASE / 2
                ? new Trap(Reason.STACK_OVERFLOW, ProgramImage.STACK_TOP - newSp, pc)
                : new Trap(Reason.BAD_SP, newSp, pc);
    }

    /** Sets bytes to one value. */
    void fill(long start, long bytes, int value, int pc) {
        checkStore(start, 0, bytes, pc);
        long aligned = start % 4 == 0 ? bytes & ~3 : 0;
        words.fill(start, start + aligned, value * 0x01010101, pc);
        for (long i = aligned; i < bytes; i++) {
            store8(start, i, value, pc);
        }
    }

    /** Loads 1, 2, 4 or 8 bytes from anywhere. */
    long load(long base, long offset, int bytes, int pc) {
        long address = checkAddress(base, offset, bytes, pc);
        long value = 0;
        if (address % 4 == 0 && bytes == 4) {
            value = MoveOps.copy32(loadWord(address, pc));
        } else if (address % 4 == 0 && bytes == 8) {
            value = words.readPair(address, pc);
            value = FlatMemoryRegion.isStoredVerbatim(value)
                    ? value
                    : MoveOps.pack(loadWord(address, pc), loadWord(address + 4, pc));
        } else {
            for (int i = 0; i < bytes && !Poison.is(value); i++) {
                long word = loadWord((address + i) & ~3, pc);
                value = Poison.is(word)
                        ? Poison.markNarrowed(word)
                        : value | ((word >>> (8 * ((address + i) & 3))) & 0xff) << (8 * i);
            }
        }
        slowPathAccesses.set(pc);
        return value;
    }

    private long store(long base, long offset, int bytes, long value, int pc) {
        long address = checkStore(base, offset, bytes, pc);
        if (address % 4 == 0 && bytes == 4) {
            words.set(address, MoveOps.copy32(value), pc);
        } else if (address % 4 == 0 && bytes == 8) {
            words.setPair(address, value, pc);
        } else {
            for (int i = 0; i < bytes; i++) {
                long old = MoveOps.define(words.get((address + i) & ~3, pc));
                long shift = 8 * ((address + i) & 3);
                words.set((address + i) & ~3, (old & ~(0xffL << shift)) | ((value >>> (8 * i)) & 0xff) << shift, pc);
            }
        }
        slowPathAccesses.set(pc);
        return 0;
    }

    private long loadWord(long address, int pc) {
        long word = words.get(address, pc);
        lastFreshLoad = word == Poison.of(Poison.FRESH_STACK) ? pc : lastFreshLoad;
        return word;
    }

    /** Returns the flat region index of {@code count} aligned words at {@code address}, or -1. */
    private int findIndex(long address, int count) {
        long offset = address - words.flatBase;
        return (offset & FlatMemoryRegion.INVALID_OFFSET_MASK) == 0 && offset >> 2 <= words.flatWords.length - count
                ? (int) (offset >> 2)
                : -1;
    }

    private int findWritableIndex(long address, int count) {
        return address >= dataStart || (address >= sp && address + 4L * count <= ProgramImage.STACK_TOP)
                ? findIndex(address, count)
                : -1;
    }

    private long checkStore(long base, long offset, long bytes, int pc) {
        long address = checkAddress(base, offset, bytes, pc);
        if (address >= ProgramImage.STACK_TOP && address < dataStart) {
            throw new Trap(Reason.READ_ONLY, address, pc);
        }
        return address;
    }

    /** The address of an access, which must lie in the live stack or inside one section. */
    long checkAddress(long base, long offset, long bytes, int pc) {
        if (Poison.is(base) || Poison.is(offset)) {
            throw new Trap(Reason.UNDEFINED_ADDRESS, Poison.is(base) ? base : offset, pc);
        }
        long address = base + offset;
        if (address >= ProgramImage.STACK_LIMIT && address < sp) {
            throw new Trap(Reason.BELOW_SP, address, pc);
        }
        long end = image.getAreaEnd(address);
        if (bytes < 0 || bytes > end - address) {
            throw new Trap(Reason.BAD_ADDRESS, end, pc);
        }
        return address;
    }

    void discard() {
        words.discard();
    }
}
