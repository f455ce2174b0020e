package sysy.asm;

/** An address before linking: a byte offset from the start of the output section {@code section}. */
public record SectionOffset(SectionKind section, long offset) {}
