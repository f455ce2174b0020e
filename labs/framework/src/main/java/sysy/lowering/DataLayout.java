package sysy.lowering;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import sysy.aarch64.Symbol;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Program;
import sysy.ir.Type;
import sysy.mir.DataObject;
import sysy.mir.Frames;
import sysy.mir.Region;

/**
 * Global data layout: assigns each global a section and an alignment. Small globals are contiguous at the start of
 * one section, so that one base register addresses them all (like LLVM's GlobalMerge). Large globals come last,
 * since only the start of an object must be within the range of {@code adrp}.
 */
public final class DataLayout {
    private static final int MAX_SMALL_GLOBAL_BYTES = 256;

    /** The maximum offset from the shared base: the largest unshifted immediate of {@code add}. */
    private static final int MAX_BASE_OFFSET = 4095;

    private static final int VECTOR_BYTES = 16;
    private static final int PAGE_BYTES = 4096;

    /** Page-aligned arrays map to the same cache sets, so their number is limited to the cache's associativity. */
    private static final int MAX_PAGE_ALIGNED_COUNT = 4;

    private final List<DataObject> objects = new ArrayList<>();
    private final Map<Global, Symbol> mergedAddresses = new HashMap<>();
    private final Set<Global> scalars = new HashSet<>();
    private final Set<Symbol> pageAlignedSymbols = new HashSet<>();

    public DataLayout(Program program) {
        List<Global> globalsBySize = new ArrayList<>(program.globals());
        globalsBySize.sort(Comparator.comparingLong(Global::bytes));
        program.globals().stream()
                .filter(global -> global.bytes() > MAX_SMALL_GLOBAL_BYTES && countUsesOutsideMain(global) > 0)
                .sorted(Comparator.comparingLong(DataLayout::countUsesOutsideMain)
                        .reversed())
                .limit(MAX_PAGE_ALIGNED_COUNT)
                .forEach(global -> pageAlignedSymbols.add(new Symbol(global.name())));
        long mergedBytes = 0;
        String baseSymbol = "";
        for (Global global : globalsBySize) {
            int alignment = startsPage(new Symbol(global.name()))
                    ? PAGE_BYTES
                    : global.bytes() >= VECTOR_BYTES ? VECTOR_BYTES : Type.WORD_BYTES;
            long offset = Frames.alignUp(mergedBytes, alignment);
            List<DataObject.Run> runs = buildInitializerRuns(global);
            DataObject.Section section = runs.isEmpty() ? DataObject.Section.BSS : DataObject.Section.DATA;
            if (global.isReadOnly() && !runs.isEmpty()) {
                section = DataObject.Section.RODATA;
            } else if (global.bytes() <= MAX_SMALL_GLOBAL_BYTES && offset + global.bytes() <= MAX_BASE_OFFSET) {
                section = DataObject.Section.DATA;
                baseSymbol = mergedAddresses.isEmpty() ? global.name() : baseSymbol;
                mergedAddresses.put(global, new Symbol(baseSymbol).plus(offset));
                mergedBytes = offset + global.bytes();
            }
            objects.add(new DataObject(global.name(), section, global.bytes(), alignment, runs));
            if (global.length() == 1 && global.users().stream().allMatch(Instruction::isAccess)) {
                scalars.add(global);
            }
        }
    }

    public List<DataObject> objects() {
        return objects;
    }

    /**
     * Returns the address of {@code global} as an offset from the base symbol of the merged small globals, or its
     * own symbol if it is not merged.
     */
    public Symbol sharedAddress(Global global) {
        return mergedAddresses.getOrDefault(global, new Symbol(global.name()));
    }

    /** Returns whether {@code symbol} is page-aligned, so that {@code adrp} alone materializes its address. */
    public boolean startsPage(Symbol symbol) {
        return pageAlignedSymbols.contains(symbol);
    }

    /** Counts the uses of {@code global} outside {@code main}, where every call rematerializes its address. */
    private static long countUsesOutsideMain(Global global) {
        return global.users().stream()
                .filter(user -> !user.block().function().isMain())
                .count();
    }

    /** Returns the memory region (alias class) of accesses through a pointer into {@code global}. */
    public Region region(Global global) {
        return new Region(scalars.contains(global) ? Region.Kind.SCALAR : Region.Kind.ARRAY, global.name());
    }

    private static List<DataObject.Run> buildInitializerRuns(Global global) {
        List<DataObject.Run> runs = new ArrayList<>();
        List<Integer> words = new ArrayList<>();
        long start = 0;
        for (Map.Entry<Long, Integer> word : encodeNonzeroWords(global).entrySet()) {
            if (!words.isEmpty() && word.getKey() != start + words.size()) {
                runs.add(new DataObject.Run(start * Type.WORD_BYTES, words));
                words.clear();
            }
            start = words.isEmpty() ? word.getKey() : start;
            words.add(word.getValue());
        }
        if (!words.isEmpty()) {
            runs.add(new DataObject.Run(start * Type.WORD_BYTES, words));
        }
        return runs;
    }

    private static Map<Long, Integer> encodeNonzeroWords(Global global) {
        Map<Long, Integer> words = new TreeMap<>();
        global.initialValues().forEach((index, value) -> words.put(index, value.intValue()));
        String text = Objects.requireNonNullElse(global.text(), "");
        for (int i = 0; i < text.length(); i++) {
            words.merge((long) i / Type.WORD_BYTES, text.charAt(i) << (i % Type.WORD_BYTES * Byte.SIZE), Integer::sum);
        }
        return words;
    }
}
