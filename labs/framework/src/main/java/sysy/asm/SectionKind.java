package sysy.asm;

/** The output section to which the linker assigns a section. All sections of one kind are contiguous. */
public enum SectionKind {
    TEXT,
    RODATA,
    DATA,
    BSS
}
