package sysy.fuzz.generator;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Generates array initializers, randomly omitting inner braces and trailing values. */
final class InitializerGenerator {
    private static final int MAX_VALUES = 12;

    private InitializerGenerator() {}

    static String generateInitializer(RandomSource random, List<Integer> dimensions, Supplier<String> value) {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        List<Integer> innerDimensions = dimensions.subList(1, dimensions.size());
        boolean hasInnerBraces = !innerDimensions.isEmpty() && random.nextBoolean(60);
        int capacity =
                hasInnerBraces ? dimensions.getFirst() : dimensions.stream().reduce(1, (a, b) -> a * b);
        int maxCount = Math.min(capacity, hasInnerBraces ? 3 : MAX_VALUES);
        for (int count = random.nextBoolean(60) ? maxCount : random.nextIntBetween(0, maxCount); count > 0; count--) {
            text.add(hasInnerBraces ? generateInitializer(random, innerDimensions, value) : value.get());
        }
        return text.toString();
    }
}
