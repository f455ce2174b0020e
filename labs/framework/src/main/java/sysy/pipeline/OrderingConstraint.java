package sysy.pipeline;

import java.util.List;

/**
 * A requirement on the order of two passes, either of which may run several times. Constraints explain a table and are
 * checked by a test; they never compute the order.
 *
 * @param reason what is lost or breaks if the constraint is violated
 */
public record OrderingConstraint(Kind kind, String earlier, String later, String reason) {
    /** Which runs of the two passes are compared. */
    public enum Kind {
        /** Every run of the later pass has a run of the earlier one before it. */
        PREREQUISITE,
        /** Every run of the earlier pass has a run of the later one after it. */
        FOLLOW_UP,
        /** No run of the earlier pass comes after a run of the later one. */
        STRICT
    }

    public static OrderingConstraint prerequisite(String earlier, String later, String reason) {
        return new OrderingConstraint(Kind.PREREQUISITE, earlier, later, reason);
    }

    public static OrderingConstraint followUp(String earlier, String later, String reason) {
        return new OrderingConstraint(Kind.FOLLOW_UP, earlier, later, reason);
    }

    public static OrderingConstraint strict(String earlier, String later, String reason) {
        return new OrderingConstraint(Kind.STRICT, earlier, later, reason);
    }

    /** Returns whether {@code passNames}, which has one name for each run, has both passes in the required order. */
    public boolean isSatisfiedBy(List<String> passNames) {
        return passNames.contains(earlier)
                && switch (kind) {
                    case PREREQUISITE -> passNames.indexOf(earlier) < passNames.indexOf(later);
                    case FOLLOW_UP -> passNames.lastIndexOf(earlier) < passNames.lastIndexOf(later);
                    case STRICT -> passNames.lastIndexOf(earlier) < passNames.indexOf(later);
                };
    }
}
