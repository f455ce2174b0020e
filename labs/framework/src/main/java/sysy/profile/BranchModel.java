package sysy.profile;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Static branch prediction by logistic regression on {@link BranchFeatures}, in the manner of Calder and others,
 * "Evidence-Based Static Branch Prediction Using Machine Learning", 1997.
 *
 * <p>The weighted sum of the features is the log-odds that the condition is true. Wu and Larus's rule for combining
 * heuristics also adds log-odds, so this is the same rule with more features and learned weights.
 */
public record BranchModel(Map<String, Double> weights) {
    /**
     * The resource in this package that stores the model: a feature and its weight per line, and {@code #} comment
     * lines.
     */
    public static final String FILE = "branch-model.txt";

    /** Limits the predicted odds to about 150 to 1. Only a profile can give an edge probability 0. */
    private static final double MAX_LOG_ODDS = 5;

    /** Loads the trained model from the resource {@link #FILE}. */
    public static BranchModel loadBundledModel() {
        try (InputStream file = Objects.requireNonNull(BranchModel.class.getResourceAsStream(FILE), FILE)) {
            Map<String, Double> weights = new HashMap<>();
            for (String line : new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList()) {
                if (!line.startsWith("#")) {
                    int space = line.indexOf(' ');
                    weights.put(line.substring(0, space), Double.valueOf(line.substring(space + 1)));
                }
            }
            return new BranchModel(weights);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the probability that the condition of a branch with {@code features} is true. */
    public double predict(Map<String, Double> features) {
        double logOdds = 0;
        for (Map.Entry<String, Double> feature : features.entrySet()) {
            logOdds += feature.getValue() * weights.getOrDefault(feature.getKey(), 0.0);
        }
        return 1 / (1 + StrictMath.exp(-Math.clamp(logOdds, -MAX_LOG_ODDS, MAX_LOG_ODDS)));
    }
}
