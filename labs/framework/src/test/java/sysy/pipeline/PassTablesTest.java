package sysy.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sysy.ir.IrPass;
import sysy.ir.Program;

class PassTablesTest {
    private record NoOpPass(String name, String after, int level) implements IrPass {
        @Override
        public void run(Program program) {}
    }

    @Test
    void o1TableSatisfiesItsConstraints() {
        O1PassTable table = new O1PassTable();
        assertSatisfied(
                table.getConstraints(),
                table.getPasses().stream().map(BuiltinPass::name).toList());
    }

    @Test
    void codegenTableSatisfiesItsConstraints() {
        assertSatisfied(CodegenPipeline.getConstraints(), new Pipeline(Options.of(Track.BASELINE, 0)).passes());
    }

    @ParameterizedTest
    @CsvSource({
        "PREREQUISITE, a b a, true",
        "PREREQUISITE, b a b, false",
        "PREREQUISITE, b, false",
        "FOLLOW_UP, b a b, true",
        "FOLLOW_UP, a b a, false",
        "STRICT, a a b b, true",
        "STRICT, a b a b, false",
        "STRICT, a, false"
    })
    void constraintComparesTheRunsOfItsKind(OrderingConstraint.Kind kind, String passes, boolean expected) {
        assertEquals(expected, new OrderingConstraint(kind, "a", "b", "").isSatisfiedBy(List.of(passes.split(" "))));
    }

    @Test
    void additionalPassFollowsTheRunThatItNames() {
        List<String> names = buildNames(
                1,
                new NoOpPass("second", "first", 1),
                new NoOpPass("first", "hoist.2", 1),
                new NoOpPass("earliest", IrPass.FRONT_END, 0));
        int index = names.indexOf("hoist.2");
        assertEquals(List.of("first", "second", "prepare-selection"), names.subList(index + 1, index + 4));
        assertEquals("earliest", names.getFirst());
    }

    @Test
    void additionalPassRunsFromItsLevelWhereItsPredecessorRuns() {
        assertFalse(buildNames(1, new NoOpPass("mine", "hoist", 2)).contains("mine"));
        assertTrue(buildNames(2, new NoOpPass("mine", "hoist", 2)).contains("mine"));
        assertEquals(List.of(), buildNames(0, new NoOpPass("mine", "hoist", 0)));
        assertEquals(List.of("mine"), buildNames(0, new NoOpPass("mine", IrPass.FRONT_END, 0)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mine  | hoits   | IrPass 'mine': after() returned unknown pass 'hoits'; expected one of [frontend, promote,
            mine  | mine    | IrPass 'mine': after() returned unknown pass 'mine'
            hoist | promote | IrPass 'hoist': another pass already has this name
            """)
    void invalidAdditionalPassIsRejected(String name, String after, String expected) {
        String message = assertThrows(OptionException.class, () -> buildNames(1, new NoOpPass(name, after, 1)))
                .getMessage();
        assertTrue(message.startsWith(expected), message);
    }

    private static List<String> buildNames(int level, IrPass... additional) {
        return PassAttacher.getNames(IrPipeline.build(Track.STUDENT, level, List.of(additional)));
    }

    private static void assertSatisfied(List<OrderingConstraint> constraints, List<String> names) {
        assertEquals(
                List.of(),
                constraints.stream()
                        .filter(constraint -> !constraint.isSatisfiedBy(names))
                        .toList());
    }
}
