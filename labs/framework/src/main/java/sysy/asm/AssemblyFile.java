package sysy.asm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import sysy.mir.MirFunction;
import sysy.source.InputException;
import sysy.source.Source;

/**
 * A parsed assembly file, with its sections laid out.
 *
 * @param functions the code, at the framed stage. Each label starts a block, a jump to a function is a tail call,
 *     alignment padding is expanded to {@code nop}s, and an instruction's line is its line in the file. Calls have
 *     no linkage.
 * @param symbols the address of every code or data label
 * @param sizes the size in bytes of each kind of section
 * @param data the nonzero data values
 */
public record AssemblyFile(
        List<MirFunction> functions,
        Map<String, SectionOffset> symbols,
        Map<SectionKind, Long> sizes,
        List<Datum> data) {
    /**
     * A little-endian value in a data section.
     *
     * @param relativeTo the relocation of an address: the section whose base address the linker must add
     */
    public record Datum(SectionOffset location, int bytes, long value, Optional<SectionKind> relativeTo) {}

    /** Parses {@code source}, or throws {@link InputException} with the line of the first error. */
    public static AssemblyFile read(Source source) {
        return new AssemblyParser(source).parse();
    }

    /** Returns an exception with {@code message}, located at the first non-blank column of {@code line}. */
    public static InputException createError(Source source, int line, String message) {
        String text = source.line(line);
        return new InputException(
                source, line, text.length() - text.stripLeading().length() + 1, message);
    }
}
