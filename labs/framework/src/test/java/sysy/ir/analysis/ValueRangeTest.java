package sysy.ir.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.EnumSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sysy.frontend.Frontend;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Folding;
import sysy.ir.Function;
import sysy.ir.Op;
import sysy.ir.Terminator;
import sysy.opt.Mem2Reg;
import sysy.source.Source;

class ValueRangeTest {
    private static final int[] BOUNDARY_VALUES = {
        Integer.MIN_VALUE, -65_536, -7, -1, 0, 1, 2, 5, 31, 1 << 30, Integer.MAX_VALUE
    };

    private static ValueRange createRangeContaining(int value, Random random) {
        return ValueRange.ofConstant(value)
                .union(ValueRange.ofConstant(BOUNDARY_VALUES[random.nextInt(BOUNDARY_VALUES.length)]));
    }

    @Test
    void rangeContainsEveryOperationResult() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            int a = BOUNDARY_VALUES[random.nextInt(BOUNDARY_VALUES.length)] + random.nextInt(3) - 1;
            int b = BOUNDARY_VALUES[random.nextInt(BOUNDARY_VALUES.length)] + random.nextInt(3) - 1;
            ValueRange left = createRangeContaining(a, random);
            ValueRange right = createRangeContaining(b, random);
            for (Op op : EnumSet.range(Op.ADD, Op.SMAX)) {
                long result =
                        Folding.binary(op, Constant.ofInt(a), Constant.ofInt(b)).value();
                ValueRange range = left.apply(op, right);
                assertTrue(range.min() <= result && result <= range.max(), () -> a + " " + op + " " + b + " " + range);
            }
            for (Condition condition : Condition.values()) {
                ValueRange range = left.constrain(condition, right);
                assertTrue(!condition.holds(a, b) || (range.min() <= a && a <= range.max()), condition::toString);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, false"})
    void inductionVariableIsNonNegativeUnlessItCanWrap(int step, boolean expected) {
        String text = "int main() { int n = getint(); int i = 0; while (i < n) i = i + " + step + "; return i; }";
        Function main =
                Frontend.compile(new Source("test.sy", text)).functions().getFirst();
        new Mem2Reg().run(main);
        Terminator exit = main.blocks().getLast().terminator();
        assertEquals(expected, RangeAnalysis.of(main).isNonNegative(exit.operand(0), exit.block()));
    }
}
