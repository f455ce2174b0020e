package sysy.reference.opt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sysy.pipeline.BuiltinPass;
import sysy.pipeline.O1PassTable;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.pipeline.Track;

class O2PassTableTest {
    @Test
    void tableSatisfiesTheConstraintsOfBothLevels() {
        List<String> names =
                new O2PassTable().getPasses().stream().map(BuiltinPass::name).toList();
        assertEquals(
                List.of(),
                Stream.of(new O1PassTable(), new O2PassTable())
                        .flatMap(table -> table.getConstraints().stream())
                        .filter(constraint -> !constraint.isSatisfiedBy(names))
                        .toList());
    }

    @Test
    void everyRunOfO1HasItsNameAtO2() {
        List<String> o1Runs = new Pipeline(Options.of(Track.REFERENCE, 1)).passes();
        assertTrue(new Pipeline(Options.of(Track.REFERENCE, 2)).passes().containsAll(o1Runs));
    }
}
