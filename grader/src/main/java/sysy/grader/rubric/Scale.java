package sysy.grader.rubric;

/** The normalization of a cost to a score, with the baseline at 0 and the reference at 1. */
public enum Scale {
    /** The share of the reference's speed-up. It tells good from excellent even when the baseline is far behind both. */
    SPEEDUP,
    /** The share of the cost that the reference saves. */
    SAVING;

    /** Returns the score of {@code cost}, from 0 to 1. {@code reference} must be less than {@code baseline}. */
    public double normalizeCost(double cost, double baseline, double reference) {
        double saving = (baseline - cost) / (baseline - reference);
        double share = this == SAVING || cost <= reference ? saving : saving * reference / cost;
        return Math.clamp(share, 0, 1);
    }
}
