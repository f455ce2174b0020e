package sysy.asm;

import java.util.ArrayList;
import java.util.List;
import sysy.aarch64.Opcode;
import sysy.aarch64.SyntaxException;
import sysy.mir.Frames;
import sysy.mir.Instr;
import sysy.mir.Notes;

/** One named section under construction. */
final class Section {
    private static final long MAX_BYTES = 1L << 32;
    private static final long MAX_CODE_BYTES = 1L << 24;

    /** A label in a text section, which precedes the instruction at {@code index}. */
    record CodeLabel(String name, int index) {}

    private final SectionKind kind;
    private final List<Instr> code = new ArrayList<>();
    private final List<CodeLabel> labels = new ArrayList<>();
    private long size;
    private int alignment = 16;
    private long start;

    Section(SectionKind kind) {
        this.kind = kind;
    }

    SectionKind getKind() {
        return kind;
    }

    long getSize() {
        return size;
    }

    List<Instr> getCode() {
        return code;
    }

    List<CodeLabel> getLabels() {
        return labels;
    }

    void add(Instr instr) {
        if (kind != SectionKind.TEXT) {
            throw new SyntaxException("an instruction must be in a text section");
        }
        if (size >= MAX_CODE_BYTES) {
            throw new SyntaxException("the code is larger than 16 MB");
        }
        code.add(instr);
        size += 4;
    }

    void reserve(long bytes) {
        if (kind == SectionKind.TEXT) {
            throw new SyntaxException("data in a text section is not supported; put it in .rodata");
        }
        if (bytes < 0 || bytes > MAX_BYTES - size) {
            throw new SyntaxException("a section holds 0 to 4 GB");
        }
        size += bytes;
    }

    /** Pads to a multiple of {@code bytes}, unless that takes more than {@code maxSkip}. */
    void align(long bytes, long maxSkip, int line) {
        if (bytes > 1 << 16 || Long.bitCount(bytes) != 1) {
            throw new SyntaxException("an alignment must be a power of two up to 65536");
        }
        alignment = Math.max(alignment, (int) bytes);
        long padding = -size & (bytes - 1);
        if (padding > maxSkip) {
            return;
        }
        if (kind != SectionKind.TEXT) {
            reserve(padding);
            return;
        }
        Instr nop = Instr.of(Opcode.NOP).withNotes(Notes.NONE.withLine(line));
        for (long i = 0; i < padding; i += 4) {
            add(nop);
        }
    }

    /**
     * Sets the section's start to the first aligned offset at or after {@code usedBytes}, and returns
     * its end offset.
     */
    long assignStartOffset(long usedBytes) {
        start = Frames.alignUp(usedBytes, alignment);
        return start + size;
    }

    /** Returns the address of {@code offset} in this section. Valid only after {@link #assignStartOffset}. */
    SectionOffset resolveOffset(long offset) {
        return new SectionOffset(kind, start + offset);
    }
}
