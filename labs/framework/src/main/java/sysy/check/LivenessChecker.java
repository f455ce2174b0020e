package sysy.check;

import java.util.List;
import sysy.aarch64.Reg;
import sysy.baseline.PathLiveness;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Liveness;
import sysy.mir.RegSet;

/** Checks a liveness analysis by comparing its live-in and live-out sets with those of {@link PathLiveness}. */
public final class LivenessChecker {
    private LivenessChecker() {}

    public static List<Violation> check(Cfg cfg, Liveness actual) {
        ViolationCollector collector = new ViolationCollector(cfg.function());
        Liveness expected = new PathLiveness().analyze(cfg);
        for (Block block : cfg.blocks()) {
            compareLiveSets(expected.liveOut(block), actual.liveOut(block), "live-out of " + block, collector);
            compareLiveSets(expected.liveIn(block), actual.liveIn(block), "live-in of " + block, collector);
        }
        return collector.getViolations();
    }

    private static void compareLiveSets(RegSet expected, RegSet actual, String setName, ViolationCollector collector) {
        for (Reg reg : expected.minus(actual)) {
            collector.add(
                    reg + " is missing from the " + setName + ": some path from there reads it before writing it");
        }
        for (Reg reg : actual.minus(expected)) {
            collector.add(
                    reg + " does not belong in the " + setName + ": no path from there reads it before writing it");
        }
    }
}
