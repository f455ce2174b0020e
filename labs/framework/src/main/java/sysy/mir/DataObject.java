package sysy.mir;

import java.util.List;
import java.util.Locale;

/** A global variable or constant. Bytes that no initializer in {@code runs} covers are zero. */
public record DataObject(String name, Section section, long size, int alignment, List<Run> runs) {
    /** An object file section. Its objects are laid out in module order, each at its alignment. */
    public enum Section {
        DATA,
        RODATA,
        BSS;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** An initializer of consecutive 32-bit words, starting at byte {@code offset} of the object. */
    public record Run(long offset, List<Integer> words) {
        public Run {
            words = List.copyOf(words);
        }

        public long end() {
            return offset + 4L * words.size();
        }
    }

    public DataObject {
        runs = List.copyOf(runs);
    }
}
