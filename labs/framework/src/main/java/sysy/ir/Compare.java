package sysy.ir;

import java.util.List;

/** A comparison of two integers, pointers or floats. */
public final class Compare extends Instruction {
    private final Condition condition;

    Compare(Condition condition, Value left, Value right) {
        super(left.type().isFloat() ? Op.FCMP : Op.ICMP, left.type().truth(), List.of(left, right));
        this.condition = condition;
    }

    public Condition condition() {
        return condition;
    }

    public Value left() {
        return operand(0);
    }

    public Value right() {
        return operand(1);
    }

    @Override
    Instruction withOperands(List<? extends Value> operands) {
        return new Compare(condition, operands.get(0), operands.get(1));
    }
}
