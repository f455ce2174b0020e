package sysy.driver;

import java.util.Locale;

/** The format of an input file, determined by its case-insensitive extension. */
enum InputKind {
    SYSY,
    IR,
    MIR,
    ASSEMBLY;

    static InputKind of(String name) {
        return switch (name.substring(Math.max(0, name.lastIndexOf('.'))).toLowerCase(Locale.ROOT)) {
            case ".ll" -> IR;
            case ".mir" -> MIR;
            case ".s" -> ASSEMBLY;
            default -> SYSY;
        };
    }
}
