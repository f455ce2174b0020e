package sysy.sim.interpreter;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import sysy.asm.SectionKind;
import sysy.mir.Frames;
import sysy.sim.uop.Poison;
import sysy.sim.uop.ProgramImage;

/**
 * Demand-paged backing store of guest memory. The top of the stack and the start of the data are one array, the
 * flat region. Other pages are allocated on first write, so untouched globals cost nothing. The flat region grows
 * over them once enough misses amortize the copy.
 */
final class PagedStorage {
    private static final int PAGE_BYTES = 4096;
    private static final int PAGE_WORDS = PAGE_BYTES / 4;
    private static final int INITIAL_STACK_BYTES = 32 << 10;
    private static final int INITIAL_DATA_BYTES = 256 << 10;

    /** Growth invalidates compiled code, so compilation starts with at least this much flat stack and data. */
    private static final int COMPILED_STACK_BYTES = 2 << 20;

    private static final int COMPILED_DATA_BYTES = 32 << 20;

    /** The flat data size for compilation once a data access has missed the flat region. */
    private static final int COMPILED_NEEDED_BYTES = 512 << 20;

    /** A miss of the flat region takes about as long as clearing this many bytes of a new array. */
    private static final int BYTES_PER_MISS = 512;

    private static final int STACK_GROWTH = 8;

    private static final int BYTES_PER_ESCAPED_WORD = 64;

    int[] flatWords = new int[0];

    /** The address of the flat region's first word. */
    long flatBase = ProgramImage.STACK_TOP;

    private final ProgramImage image;
    private final MemoryBudget budget;
    private final long dataEnd;
    private final BitSet present = new BitSet();
    private final Map<Long, Long> escapedValues = new HashMap<>();
    private int[][] pages = new int[0][];
    private long stackMisses;
    private long dataMisses;

    PagedStorage(ProgramImage image, MemoryBudget budget) {
        this.image = image;
        this.budget = budget;
        this.dataEnd = image.getArea(SectionKind.BSS).end();
        resize(
                ProgramImage.STACK_TOP - INITIAL_STACK_BYTES,
                Math.min(dataEnd, ProgramImage.STACK_TOP + INITIAL_DATA_BYTES));
    }

    /** The word at a valid, aligned address: poison, or an unsigned value. */
    long get(long address, int pc) {
        int word = read(address, pc);
        return switch (word) {
            case FlatMemoryRegion.UNINITIALIZED -> Poison.of(Poison.FRESH_STACK);
            case FlatMemoryRegion.ESCAPED -> Objects.requireNonNull(escapedValues.get(address));
            case Poison.MARK -> {
                long whole = readPair(address, pc);
                yield Poison.is(whole) ? Poison.markNarrowed(whole) : Poison.of(Poison.UNKNOWN);
            }
            default -> Integer.toUnsignedLong(word);
        };
    }

    /** Two words as they are written. */
    long readPair(long address, int pc) {
        return Integer.toUnsignedLong(read(address, pc)) | (long) read(address + 4, pc) << Integer.SIZE;
    }

    /** Stores poison or an unsigned value. */
    void set(long address, long value, int pc) {
        int word = encode(address, value);
        if (word == FlatMemoryRegion.ESCAPED) {
            budget.require(BYTES_PER_ESCAPED_WORD * (long) escapedValues.size(), pc);
        }
        write(address, word, pc);
    }

    void setPair(long address, long value, int pc) {
        if (Poison.is(value)) {
            write(address, (int) value, pc);
            write(address + 4, (int) (value >> Integer.SIZE), pc);
        } else {
            set(address, Integer.toUnsignedLong((int) value), pc);
            set(address + 4, value >>> Integer.SIZE, pc);
        }
    }

    private int read(long address, int pc) {
        if (isInFlatRegion(address)) {
            return flatWords[(int) ((address - flatBase) >> 2)];
        }
        int[] page = getPage(address, false, pc);
        return page.length == 0 ? getDefaultWord(address) : page[toIndexInPage(address)];
    }

    private void write(long address, int word, int pc) {
        if (isInFlatRegion(address)) {
            flatWords[(int) ((address - flatBase) >> 2)] = word;
        } else {
            getPage(address, true, pc)[toIndexInPage(address)] = word;
        }
    }

    /** Sets valid, aligned words to one that is fresh or ordinary. */
    void fill(long start, long end, int word, int pc) {
        for (long address = start; address < end; ) {
            int count = (int) Math.min(PAGE_WORDS - toIndexInPage(address), (end - address) / 4);
            if (isInFlatRegion(address)) {
                int first = (int) ((address - flatBase) >> 2);
                Arrays.fill(flatWords, first, first + count, word);
            } else if (word != getDefaultWord(address) || getPage(address, false, pc).length > 0) {
                Arrays.fill(getPage(address, true, pc), toIndexInPage(address), toIndexInPage(address) + count, word);
            }
            address += 4L * count;
        }
    }

    /** Grows the flat region if its misses amortize the new bytes, and returns whether it grew. */
    boolean growFlatRegion(long sp, boolean isForCompiler) {
        long used = Frames.alignUp(ProgramImage.STACK_TOP - Math.min(sp, flatBase), PAGE_BYTES);
        long stackBytes = Math.min(ProgramImage.STACK_BYTES, STACK_GROWTH * used);
        long low = stackMisses * BYTES_PER_MISS > stackBytes ? ProgramImage.STACK_TOP - stackBytes : flatBase;
        low = isForCompiler ? Math.min(low, ProgramImage.STACK_TOP - COMPILED_STACK_BYTES) : low;
        long amortizedBytes = dataMisses * BYTES_PER_MISS
                + (!isForCompiler ? 0 : dataMisses == 0 ? COMPILED_DATA_BYTES : COMPILED_NEEDED_BYTES);
        long high =
                amortizedBytes > dataEnd - getFlatEnd() && budget.canFit(dataEnd - flatBase) ? dataEnd : getFlatEnd();
        low = budget.canFit(high - low) ? low : flatBase;
        if (low == flatBase && high == getFlatEnd()) {
            return false;
        }
        resize(low, high);
        return true;
    }

    private void resize(long low, long high) {
        int[] grown = new int[(int) ((high - low) >> 2)];
        Arrays.fill(grown, 0, (int) ((flatBase - low) >> 2), FlatMemoryRegion.UNINITIALIZED);
        System.arraycopy(flatWords, 0, grown, (int) ((flatBase - low) >> 2), flatWords.length);
        for (long address = getFlatEnd(); address < high; address += PAGE_BYTES) {
            if (!isBlank(address) && !present.get(toPageNumber(address))) {
                copy(createInitialPage(address), grown, address - low);
            }
        }
        for (int page = present.nextSetBit(toPageNumber(low));
                page >= 0 && toPageAddress(page) < high;
                page = present.nextSetBit(page)) {
            copy(pages[page], grown, toPageAddress(page) - low);
            present.clear(page);
            pages[page] = null;
            budget.charge(-PAGE_BYTES, 0);
        }
        stackMisses = low == flatBase ? stackMisses : 0;
        flatWords = grown;
        flatBase = low;
    }

    private static void copy(int[] page, int[] into, long offset) {
        int first = (int) (offset >> 2);
        System.arraycopy(page, 0, into, first, Math.min(PAGE_WORDS, into.length - first));
    }

    /**
     * Returns the page of {@code address}, outside the flat region. A blank page is empty unless {@code isWritten}.
     */
    private int[] getPage(long address, boolean isWritten, int pc) {
        if (address < ProgramImage.STACK_TOP) {
            stackMisses++;
        } else {
            dataMisses++;
        }
        if (pages.length == 0) {
            pages = new int[toPageNumber(dataEnd) + 1][];
        }
        int number = toPageNumber(address);
        if (pages[number] == null) {
            pages[number] = new int[0];
        } else if (pages[number].length > 0 || !isWritten) {
            return pages[number];
        }
        if (isWritten || !isBlank(toPageAddress(number))) {
            budget.charge(PAGE_BYTES, pc);
            pages[number] = createInitialPage(toPageAddress(number));
            present.set(number);
        }
        return pages[number];
    }

    /**
     * Returns the initial page at {@code start}. Unmapped words get a sentinel, so loads of them take the slow
     * path.
     */
    private int[] createInitialPage(long start) {
        if (isBlank(start)) {
            int[] words = new int[PAGE_WORDS];
            Arrays.fill(words, getDefaultWord(start));
            return words;
        }
        int[] words = image.readInitialWords(start, PAGE_WORDS);
        int valid = (int) Math.min(PAGE_WORDS, (image.getAreaEnd(start) - start) >> 2);
        for (int i = 0; i < PAGE_WORDS; i++) {
            words[i] = i < valid ? encode(start + 4L * i, Integer.toUnsignedLong(words[i])) : FlatMemoryRegion.UNMAPPED;
        }
        return words;
    }

    private boolean isBlank(long start) {
        return start < ProgramImage.STACK_TOP
                || (image.getAreaEnd(start) >= start + PAGE_BYTES && image.isBlank(start, PAGE_WORDS));
    }

    private int encode(long address, long value) {
        if (!FlatMemoryRegion.isSentinel((int) value)) {
            return (int) value;
        }
        if (Poison.is(value) && Poison.getOrigin(value) == Poison.FRESH_STACK) {
            return FlatMemoryRegion.UNINITIALIZED;
        }

        escapedValues.put(address, value);
        return FlatMemoryRegion.ESCAPED;
    }

    private static int getDefaultWord(long address) {
        return address < ProgramImage.STACK_TOP ? FlatMemoryRegion.UNINITIALIZED : 0;
    }

    private boolean isInFlatRegion(long address) {
        return address >= flatBase && address < getFlatEnd();
    }

    private long getFlatEnd() {
        return flatBase + 4L * flatWords.length;
    }

    private static int toPageNumber(long address) {
        return (int) ((address - ProgramImage.BASE) / PAGE_BYTES);
    }

    private static long toPageAddress(int page) {
        return ProgramImage.BASE + (long) page * PAGE_BYTES;
    }

    private static int toIndexInPage(long address) {
        return (int) (address >> 2) & (PAGE_WORDS - 1);
    }

    void discard() {
        flatWords = new int[0];
        pages = new int[0][];
        escapedValues.clear();
    }
}
