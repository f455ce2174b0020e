package sysy.profile;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import sysy.ir.Terminator;

/**
 * The edge and call counts of one version of one function.
 *
 * @param checksum identifies this version of the function's code
 * @param branches the counts of the conditional branches, in code order
 * @param firstTests for each loop header branch, by its index, the counts from the first test after loop entry
 * @param calls the call count of each callee, by name
 */
public record FunctionProfile(
        String name, long checksum, List<Branch> branches, Map<Integer, Branch> firstTests, Map<String, Long> calls) {

    /** The number of times that a branch's condition was true ({@code trueCount}) and false ({@code falseCount}). */
    public record Branch(long trueCount, long falseCount) {
        public static final Branch NEVER_EXECUTED = new Branch(0, 0);

        private static final double MIN_PROBABILITY = 2.0 / Terminator.PROBABILITY_SCALE;

        public Branch plus(Branch other) {
            return new Branch(trueCount + other.trueCount, falseCount + other.falseCount);
        }

        public Branch minus(Branch part) {
            return new Branch(Math.max(0, trueCount - part.trueCount), Math.max(0, falseCount - part.falseCount));
        }

        public Branch inverted() {
            return new Branch(/* trueCount= */ falseCount, /* falseCount= */ trueCount);
        }

        public long getExecutionCount() {
            return trueCount + falseCount;
        }

        /**
         * Returns the probability that the condition is true. The branch must have executed. An edge with a nonzero
         * count never gets probability 0.
         */
        public double getProbability() {
            double ratio = (double) trueCount / getExecutionCount();
            return trueCount == 0 || falseCount == 0 ? ratio : Math.clamp(ratio, MIN_PROBABILITY, 1 - MIN_PROBABILITY);
        }
    }

    public FunctionProfile {
        branches = List.copyOf(branches);
        firstTests = Collections.unmodifiableMap(new TreeMap<>(firstTests));
        calls = Collections.unmodifiableMap(new TreeMap<>(calls));
    }

    /** Returns the CRC-32 of {@code description}, a textual summary of a function's code. */
    public static long computeChecksum(CharSequence description) {
        CRC32 crc = new CRC32();
        crc.update(description.toString().getBytes(StandardCharsets.UTF_8));
        return crc.getValue();
    }

    /** Returns the sum of these counts and those of {@code other}, which must describe the same version. */
    FunctionProfile merge(FunctionProfile other) {
        List<Branch> sums = IntStream.range(0, branches.size())
                .mapToObj(i -> branches.get(i).plus(other.branches.get(i)))
                .toList();
        Map<String, Long> allCalls = new TreeMap<>(calls);
        other.calls.forEach((callee, count) -> allCalls.merge(callee, count, Long::sum));
        Map<Integer, Branch> allFirst = new TreeMap<>(firstTests);
        other.firstTests.forEach((branchIndex, counts) -> allFirst.merge(branchIndex, counts, Branch::plus));
        return new FunctionProfile(name, checksum, sums, allFirst, allCalls);
    }
}
