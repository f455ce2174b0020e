package sysy.ir.analysis;

import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Value;

/** An {@code i32} decomposed into {@code variable + constant}. For a constant value, {@code variable} is 0. */
public record OffsetValue(Value variable, int constant) {
    public static OffsetValue of(Value value) {
        if (value instanceof Constant constant) {
            return new OffsetValue(Constant.ofInt(0), constant.intValue());
        }
        if (value instanceof Instruction add && add.is(Op.ADD) && add.operand(1) instanceof Constant constant) {
            return new OffsetValue(add.operand(0), constant.intValue());
        }
        return new OffsetValue(value, 0);
    }
}
