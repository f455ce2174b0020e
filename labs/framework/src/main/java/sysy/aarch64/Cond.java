package sysy.aarch64;

import java.util.Locale;
import java.util.Optional;

/** An NZCV condition code, in encoding order. After {@code fcmp}, use MI for less and LS for less or equal. */
public enum Cond implements Operand {
    EQ,
    NE,
    HS,
    LO,
    MI,
    PL,
    VS,
    VC,
    HI,
    LS,
    GE,
    LT,
    GT,
    LE;

    /** Parses {@code text} as a condition code, ignoring case. Accepts the aliases cs for hs and cc for lo. */
    public static Optional<Cond> named(String text) {
        String name = text.equalsIgnoreCase("cs") ? "hs" : text.equalsIgnoreCase("cc") ? "lo" : text;
        for (Cond cond : values()) {
            if (cond.name().equalsIgnoreCase(name)) {
                return Optional.of(cond);
            }
        }
        return Optional.empty();
    }

    /** Returns the inverse condition. */
    public Cond negate() {
        return switch (this) {
            case EQ -> NE;
            case NE -> EQ;
            case HS -> LO;
            case LO -> HS;
            case MI -> PL;
            case PL -> MI;
            case VS -> VC;
            case VC -> VS;
            case HI -> LS;
            case LS -> HI;
            case GE -> LT;
            case LT -> GE;
            case GT -> LE;
            case LE -> GT;
        };
    }

    /** Evaluates the condition for the NZCV bit mask {@code flags}: N is 8, Z is 4, C is 2 and V is 1. */
    public boolean holds(int flags) {
        boolean n = (flags & 8) != 0;
        boolean z = (flags & 4) != 0;
        boolean c = (flags & 2) != 0;
        boolean v = (flags & 1) != 0;
        return switch (this) {
            case EQ -> z;
            case HS -> c;
            case MI -> n;
            case VS -> v;
            case HI -> c && !z;
            case GE -> n == v;
            case GT -> n == v && !z;
            case NE, LO, PL, VC, LS, LT, LE -> !negate().holds(flags);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
