package sysy.sim.uop;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import sysy.asm.AssemblyFile;
import sysy.asm.SectionKind;
import sysy.asm.SectionOffset;
import sysy.mir.DataObject;
import sysy.mir.Frames;
import sysy.mir.MirFunction;
import sysy.mir.MirModule;

/**
 * A linked program: its functions, and its data at fixed addresses.
 *
 * <p>In ascending address order: the stack, a guard gap, read-only data, a guard gap, then data directly followed
 * by BSS. A store is therefore allowed above the read-only data, or between sp and the top of the stack. Every
 * address needs more than 32 bits, so truncation to a w register invalidates it.
 */
public final class ProgramImage {
    public static final long BASE = 1L << 36;
    public static final long TEXT = BASE - (1L << 28);
    public static final int GAP = 1 << 13;
    public static final long STACK_BYTES = 320L << 20;
    public static final long STACK_LIMIT = BASE + GAP;
    public static final long STACK_TOP = STACK_LIMIT + STACK_BYTES;

    private static final long MAX_DATA_BYTES = 1L << 32;

    private static final Area STACK = new Area(STACK_LIMIT, STACK_TOP);

    /** The half-open address range {@code [start, end)}. */
    public record Area(long start, long end) {}

    private final List<MirFunction> functions;
    private final boolean isAssembly;
    private final Area constants;
    private final Area variables;
    private final Map<SectionKind, Area> areas = new EnumMap<>(SectionKind.class);
    private final Map<String, Long> symbols = new HashMap<>();
    private final NavigableMap<Long, byte[]> contents = new TreeMap<>();

    private ProgramImage(List<MirFunction> functions, boolean isAssembly, Map<SectionKind, Long> sizes) {
        this.functions = functions;
        this.isAssembly = isAssembly;
        long end = STACK_TOP;
        for (SectionKind kind : List.of(SectionKind.RODATA, SectionKind.DATA, SectionKind.BSS)) {
            long start = Frames.alignUp(kind == SectionKind.BSS ? end : end + GAP, 4096);
            end = start + Frames.alignUp(sizes.getOrDefault(kind, 0L), 4);
            areas.put(kind, new Area(start, end));
        }
        constants = getArea(SectionKind.RODATA);
        variables = new Area(getArea(SectionKind.DATA).start(), end);
        if (end - STACK_TOP > MAX_DATA_BYTES) {
            throw new InvalidCodeException("the data is larger than the 4 GB that adrp reaches", null);
        }
    }

    public static ProgramImage of(MirModule module) {
        Map<SectionKind, Long> sizes = new EnumMap<>(SectionKind.class);
        List<SectionOffset> offsets = new ArrayList<>();
        for (DataObject object : module.data()) {
            SectionKind kind = SectionKind.valueOf(object.section().name());
            long offset = Frames.alignUp(sizes.getOrDefault(kind, 0L), object.alignment());
            offsets.add(new SectionOffset(kind, offset));
            sizes.put(kind, offset + object.size());
        }
        ProgramImage image = new ProgramImage(module.copy().functions(), false, sizes);
        for (int i = 0; i < offsets.size(); i++) {
            DataObject object = module.data().get(i);
            long address = image.getAddress(offsets.get(i));
            image.symbols.put(object.name(), address);
            for (DataObject.Run run : object.runs()) {
                byte[] bytes = new byte[4 * run.words().size()];
                run.words().forEach(wrapLittleEndian(bytes)::putInt);
                image.contents.put(address + run.offset(), bytes);
            }
        }
        return image;
    }

    public static ProgramImage of(AssemblyFile file) {
        ProgramImage image = new ProgramImage(file.functions(), true, file.sizes());
        file.symbols().forEach((name, sectionOffset) -> image.symbols.put(name, image.getAddress(sectionOffset)));
        for (AssemblyFile.Datum datum : file.data()) {
            long value = datum.relativeTo().isEmpty()
                    ? datum.value()
                    : image.getAddress(new SectionOffset(datum.relativeTo().get(), datum.value()));
            byte[] bytes = new byte[datum.bytes()];
            wrapLittleEndian(new byte[Long.BYTES]).putLong(value).get(0, bytes);
            image.contents.put(image.getAddress(datum.location()), bytes);
        }
        return image;
    }

    private static ByteBuffer wrapLittleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private long getAddress(SectionOffset sectionOffset) {
        SectionKind kind = sectionOffset.section();
        return sectionOffset.offset()
                + (kind == SectionKind.TEXT ? TEXT : getArea(kind).start());
    }

    public List<MirFunction> functions() {
        return functions;
    }

    public boolean isAssembly() {
        return isAssembly;
    }

    /** The address of each data object, and in assembly of each label. */
    public Map<String, Long> symbols() {
        return symbols;
    }

    public Area getArea(SectionKind kind) {
        return Objects.requireNonNull(areas.get(kind));
    }

    /** The end of the stack, constants or variables that an address lies in, or the address itself if there are none. */
    public long getAreaEnd(long address) {
        Area area = address >= variables.start() ? variables : address >= constants.start() ? constants : STACK;
        return address >= area.start() ? Math.max(address, area.end()) : address;
    }

    /** Whether the words from {@code start} on are initially all zero. */
    public boolean isBlank(long start, int words) {
        Map.Entry<Long, byte[]> last = contents.lowerEntry(start + 4L * words);
        return last == null || last.getKey() + last.getValue().length <= start;
    }

    /** The initial values of the words from {@code start} on. */
    public int[] readInitialWords(long start, int count) {
        ByteBuffer bytes = wrapLittleEndian(new byte[4 * count]);
        long from = Objects.requireNonNullElse(contents.floorKey(start), start);
        contents.subMap(from, start + bytes.capacity()).forEach((address, run) -> {
            long first = Math.max(address, start);
            long end = Math.min(address + run.length, start + bytes.capacity());
            if (first < end) {
                bytes.put((int) (first - start), run, (int) (first - address), (int) (end - first));
            }
        });
        int[] words = new int[count];
        bytes.asIntBuffer().get(words);
        return words;
    }
}
