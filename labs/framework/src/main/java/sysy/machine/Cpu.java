package sysy.machine;

import java.util.Locale;

/** A CPU for which there is a {@link MachineModel}. */
public enum Cpu {
    CORTEX_A55,
    CORTEX_A53,
    NEOVERSE_N1;

    /** Returns the CPU name that GCC and LLVM use, such as {@code cortex-a55}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
