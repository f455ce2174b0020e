package sysy.ir;

/**
 * A comparison predicate. Floats use only the first six, and a NaN operand makes all of them false except NE.
 * Pointers are ordered by the four unsigned predicates.
 */
public enum Condition {
    EQ,
    NE,
    LT,
    GE,
    GT,
    LE,
    ULT,
    UGE,
    UGT,
    ULE;

    /** Returns the inverse predicate. For floats it is the exact inverse only for EQ and NE. */
    public Condition negated() {
        return switch (this) {
            case EQ -> NE;
            case NE -> EQ;
            case LT -> GE;
            case GE -> LT;
            case GT -> LE;
            case LE -> GT;
            case ULT -> UGE;
            case UGE -> ULT;
            case UGT -> ULE;
            case ULE -> UGT;
        };
    }

    /** Returns the predicate that gives the same result when the operands are swapped. */
    public Condition swapped() {
        return switch (this) {
            case EQ, NE -> this;
            case LT -> GT;
            case GT -> LT;
            case LE -> GE;
            case GE -> LE;
            case ULT -> UGT;
            case UGT -> ULT;
            case ULE -> UGE;
            case UGE -> ULE;
        };
    }

    public boolean isEquality() {
        return this == EQ || this == NE;
    }

    public boolean isUnsigned() {
        return compareTo(ULT) >= 0;
    }

    /** Evaluates this predicate on {@code left} and {@code right}, which are sign-extended integers. */
    public boolean holds(long left, long right) {
        int order = isUnsigned() ? Long.compareUnsigned(left, right) : Long.compare(left, right);
        return switch (this) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case LT, ULT -> order < 0;
            case GE, UGE -> order >= 0;
            case GT, UGT -> order > 0;
            case LE, ULE -> order <= 0;
        };
    }
}
