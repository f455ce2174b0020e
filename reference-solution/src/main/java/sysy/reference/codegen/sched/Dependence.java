package sysy.reference.codegen.sched;

import java.util.Locale;

/**
 * A dependence edge: {@code from} must issue before {@code to}.
 *
 * @param latency the minimum number of cycles between their issues; 0 if they may issue in the same cycle
 */
record Dependence(Kind kind, DependenceNode from, DependenceNode to, int latency) {
    enum Kind {
        /** A true dependence: read after write (RAW). */
        DATA,
        /** An anti-dependence: write after read (WAR). */
        ANTI,
        /** An output dependence: write after write (WAW) of a register or of the flags. */
        OUTPUT,
        /** An ordering edge: the accesses may alias, one writes sp, or reordering would prevent coalescing. */
        ORDER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
