package sysy.fuzz.generator;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** A seeded pseudorandom source, whose sequence is the same on every JDK. */
public final class RandomSource {
    private static final List<Integer> BIASES = List.of(0, 2, 2, 2, 2, 7);

    /** One weighted alternative of a random choice. A {@code weight} of 0 disables it. */
    record Alternative(int weight, Supplier<String> generator) {}

    private final SplittableRandom random;
    private final Map<String, int[]> biases = new HashMap<>();

    public RandomSource(long seed) {
        random = new SplittableRandom(seed);
    }

    static Alternative alternative(int weight, Supplier<String> text) {
        return new Alternative(weight, text);
    }

    static Alternative alternativeIf(boolean isEnabled, int weight, Supplier<String> text) {
        return new Alternative(isEnabled ? weight : 0, text);
    }

    /** Returns a uniformly distributed int from {@code low} to {@code high}, both inclusive. */
    public int nextIntBetween(int low, int high) {
        return (int) (low + Math.floorMod(random.nextLong(), (long) high - low + 1));
    }

    /** Returns true with a probability of {@code percent} in 100. */
    public boolean nextBoolean(int percent) {
        return nextIntBetween(1, 100) <= percent;
    }

    public <T> T pick(List<T> items) {
        return items.get(nextIntBetween(0, items.size() - 1));
    }

    String pick(String... items) {
        return pick(List.of(items));
    }

    /** Returns one of {@code items}, biased toward the end of the list, where the most recent declarations are. */
    <T> T pickRecent(List<T> items) {
        int firstIndex = nextIntBetween(0, items.size() - 1);
        int secondIndex = nextIntBetween(0, items.size() - 1);
        return items.get(Math.max(firstIndex, secondIndex));
    }

    /**
     * Chooses a weighted alternative and returns the text that it generates. The first alternative must be enabled.
     *
     * <p>This is swarm testing: each program disables some alternatives of a {@code decision} and boosts others,
     * which finds more bugs than one fixed distribution (Groce et al., "Swarm Testing", 2012).
     */
    String chooseWeighted(String decision, Alternative... alternatives) {
        int[] bias = biases.computeIfAbsent(decision, _ -> createBiases(alternatives.length));
        int totalWeight = 0;
        for (int i = 0; i < alternatives.length; i++) {
            totalWeight += alternatives[i].weight * bias[i];
        }
        int remainingWeight = nextIntBetween(0, totalWeight - 1);
        int index = 0;
        while (remainingWeight >= alternatives[index].weight * bias[index]) {
            remainingWeight -= alternatives[index].weight * bias[index];
            index++;
        }
        return alternatives[index].generator.get();
    }

    private int[] createBiases(int alternativeCount) {
        int[] bias = new int[alternativeCount];
        for (int i = 0; i < alternativeCount; i++) {
            bias[i] = Math.max(i == 0 ? 1 : 0, pick(BIASES));
        }
        return bias;
    }
}
