package sysy.aarch64;

import java.util.Locale;

/** A modifier of an instruction's last operand: a shift, or an extension followed by a left shift. */
public enum Shift {
    LSL,
    LSR,
    ASR,
    ROR,
    /** Shifts left and fills with ones. Only vector immediates have it. */
    MSL,
    UXTB,
    UXTH,
    UXTW,
    UXTX,
    SXTB,
    SXTH,
    SXTW,
    SXTX;

    public boolean isExtension() {
        return compareTo(UXTB) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
