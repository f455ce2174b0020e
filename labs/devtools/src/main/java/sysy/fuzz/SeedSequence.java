package sysy.fuzz;

import java.util.List;
import java.util.Optional;
import sysy.fuzz.generator.ProgramGenerator;
import sysy.fuzz.generator.RandomSource;
import sysy.fuzz.generator.Theme;
import sysy.util.Digest;

/**
 * The deterministic sequence of programs for {@code seed}. Each program is generated from a hash of the seed and
 * its number, so it reveals neither the seed nor any other program.
 */
public record SeedSequence(String seed, List<Theme> themes) {
    private static final int MAX_ATTEMPTS = 100;

    FuzzCase generateCase(int number) {
        RandomSource random = createRandomSource("program", number);
        Theme theme = random.pick(themes);
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Optional<FuzzCase> fuzzCase = FuzzCase.of(ProgramGenerator.generate(random, theme));
            if (fuzzCase.isPresent()) {
                return fuzzCase.get();
            }
        }
        throw new IllegalStateException("the front end accepts no generated program");
    }

    String getCaseName(int number) {
        return "random_" + computeHash("name", number).substring(0, 8);
    }

    RandomSource createRandomSource(String purpose, int number) {
        return new RandomSource(Long.parseUnsignedLong(computeHash(purpose, number), 16));
    }

    private String computeHash(String purpose, int number) {
        return new Digest().add(seed).add(purpose + themes + number).toHex();
    }
}
