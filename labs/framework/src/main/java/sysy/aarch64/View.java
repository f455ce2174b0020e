package sysy.aarch64;

import java.util.Optional;

/**
 * The subregister or vector arrangement through which an operand accesses a register: its width and lane count.
 * Writing a view zeroes the remaining bits of the register.
 */
public enum View {
    W("w", 4, 1),
    X("x", 8, 1),
    B("b", 1, 1),
    H("h", 2, 1),
    S("s", 4, 1),
    D("d", 8, 1),
    Q("q", 16, 1),
    V8B("8b", 8, 8),
    V16B("16b", 16, 16),
    V4H("4h", 8, 4),
    V8H("8h", 16, 8),
    V2S("2s", 8, 2),
    V4S("4s", 16, 4),
    V2D("2d", 16, 2);

    private final String text;
    private final int bytes;
    private final int lanes;

    View(String text, int bytes, int lanes) {
        this.text = text;
        this.bytes = bytes;
        this.lanes = lanes;
    }

    public static Optional<View> named(String text) {
        for (View view : values()) {
            if (view.text.equals(text)) {
                return Optional.of(view);
            }
        }
        return Optional.empty();
    }

    public RegClass regClass() {
        return this == W || this == X ? RegClass.INT : RegClass.FLOAT;
    }

    public int bytes() {
        return bytes;
    }

    public int bits() {
        return 8 * bytes;
    }

    public int lanes() {
        return lanes;
    }

    public int laneBits() {
        return bits() / lanes;
    }

    public boolean isVector() {
        return lanes > 1;
    }

    @Override
    public String toString() {
        return text;
    }
}
