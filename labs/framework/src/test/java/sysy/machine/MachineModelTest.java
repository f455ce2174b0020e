package sysy.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import sysy.aarch64.Operand;
import sysy.aarch64.OperandParser;
import sysy.aarch64.SchedClass;
import sysy.aarch64.Syntax;
import sysy.mir.Instr;

class MachineModelTest {
    private final MachineModel a55 = MachineModel.of(Cpu.CORTEX_A55);

    @ParameterizedTest
    @EnumSource
    void everySchedClassUsesAnExistingUnit(Cpu cpu) {
        MachineModel model = MachineModel.of(cpu);
        for (SchedClass schedClass : SchedClass.values()) {
            assertTrue(model.count(model.timing(schedClass).unit()) > 0, schedClass.name());
        }
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            0 | add w0, w1, w2; add w3, w1, w2
            1 | add w0, w1, w2; add w3, w1, w2; add w4, w1, w2
            1 | add w0, w1, w2; add w3, w1, w0
            2 | add w0, w1, w2; add w3, w1, w0, lsl #2
            3 | add x0, x1, x2; ldr w3, [x0]
            3 | cmp w0, w1; csel w0, w0, w1, lt
            3 | ldr w0, [x1]; add w0, w0, #1
            1 | ldr w0, [x1], #4; add x1, x1, #4
            8 | sdiv w0, w1, w2; sdiv w3, w1, w2
            """)
    void issueStallsOnDataAndStructuralHazards(long expectedCycle, String code) {
        IssueTracker tracker = new IssueTracker(a55);
        parseInstructions(code).forEach(tracker::issue);
        assertEquals(expectedCycle, tracker.cycle());
    }

    @Test
    void trackerResumesFromSavedState() {
        List<Instr> code = parseInstructions(
                "sdiv w0, w1, w2; fcmp s0, s1; ldr w3, [x4]; cset w5, mi; add w0, w0, w3; sdiv w6, w1, w2");
        IssueTracker continuousTracker = new IssueTracker(a55);
        IssueTracker.State state = continuousTracker.state();
        long cycles = 0;
        for (Instr instr : code) {
            IssueTracker resumedTracker = new IssueTracker(a55, state);
            cycles += resumedTracker.issue(instr);
            state = resumedTracker.state();
            assertEquals(continuousTracker.issue(instr), cycles);
        }
    }

    private static List<Instr> parseInstructions(String code) {
        List<Instr> instructions = new ArrayList<>();
        for (String text : code.split(";", -1)) {
            Syntax.Parsed parsed = Syntax.parse(text, new OperandParser(Map.of()));
            instructions.add(Instr.of(parsed.opcode(), parsed.operands().toArray(new Operand[0])));
        }
        return instructions;
    }
}
