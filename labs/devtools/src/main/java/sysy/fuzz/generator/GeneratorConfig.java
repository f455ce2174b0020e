package sysy.fuzz.generator;

import java.util.List;

/**
 * The generator parameters that are chosen once per program.
 *
 * @param arrayLength the default array dimension, from which loop bounds are derived
 * @param floatPercent the percentage of variables that are floats
 * @param modulus the modulus applied to most int results so that range analysis can bound them, or 0 for none
 */
record GeneratorConfig(RandomSource random, Theme theme, int arrayLength, int floatPercent, int modulus) {
    static GeneratorConfig createRandom(RandomSource random, Theme theme) {
        return new GeneratorConfig(
                random,
                theme,
                random.nextBoolean(85) ? random.nextIntBetween(8, 20) : random.nextIntBetween(21, 40),
                random.pick(List.of(0, 10, 25, 25, 60)),
                random.nextBoolean(15) ? random.pick(List.of(7, 256, 10007, 998244353)) : 0);
    }

    ScalarType pickType() {
        return random.nextBoolean(floatPercent) ? ScalarType.FLOAT : ScalarType.INT;
    }

    /** Returns {@code baseWeight}, multiplied by 4 if {@code favoringTheme} is the program's theme. */
    int getWeight(Theme favoringTheme, int baseWeight) {
        return favoringTheme == theme ? 4 * baseWeight : baseWeight;
    }
}
