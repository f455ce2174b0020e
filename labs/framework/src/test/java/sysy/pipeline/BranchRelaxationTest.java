package sysy.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sysy.aarch64.Opcode;
import sysy.mir.Instr;
import sysy.mir.MirFunction;
import sysy.mir.text.MirParser;

class BranchRelaxationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tbz w0, #3, L2 | 8190 | [tbz w0, #3, L2]
            tbz w0, #3, L2 | 8191 | [tbnz w0, #3, L1, b L2]
            cbz w0, L2 | 8191 | [cbz w0, L2]
            cbz w0, L2 | 262143 | [cbnz w0, L1, b L2]
            """)
    void onlyABranchThatCannotReachIsRewritten(String branch, int skipped, String expected) {
        MirFunction function = MirParser.function("function f framed {\nL0:\n" + branch + "\nL1:\nL2:\nret()\n}");
        function.blocks().get(1).setInstructions(Collections.nCopies(skipped, Instr.of(Opcode.NOP)));
        BranchRelaxation.run(function);
        assertEquals(expected, function.entry().instructions().toString());
    }

    @Test
    void aJumpAfterTheBranchMovesToABlockOfItsOwn() {
        MirFunction function =
                MirParser.function("function f framed {\nL0:\ntbz w0, #3, L2\nb L3\nL1:\nL2:\nret()\nL3:\nret()\n}");
        function.blocks().get(1).setInstructions(Collections.nCopies(9000, Instr.of(Opcode.NOP)));
        BranchRelaxation.run(function);
        assertEquals("[tbnz w0, #3, L4, b L2]", function.entry().instructions().toString());
        assertEquals("[b L3]", function.blocks().get(1).instructions().toString());
    }
}
