package sysy.reference.codegen.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import sysy.check.MirVerifier;
import sysy.mir.Block;
import sysy.mir.MirFunction;
import sysy.mir.MirModule;
import sysy.mir.RegisterFile;
import sysy.mir.text.MirParser;
import sysy.reference.Fixtures;
import sysy.source.Source;

class BlockPlacementTest {
    @Test
    void likelySuccessorFallsThroughAndUnlikelyIsLast() {
        assertEquals("""
                L0:
                cbz w0, L1
                L2:
                bl hot
                L3:
                ret
                L1:
                bl cold
                b L3
                """, placeBlocksAndPrint("""
                L0:
                cbnz w0, L2 ; taken 0.99
                L1:
                bl cold()
                b L3
                L2:
                bl hot()
                L3:
                ret()
                """));
    }

    @Test
    void loopExecutesOneBranchPerIteration() {
        String listing = placeBlocksAndPrint("""
                L0:
                mov w1, #0
                L1:
                cbz w0, L3 ; taken 0.01
                L2:
                sub w0, w0, #1
                b L1
                L3:
                ret()
                """);
        assertTrue(listing.contains("L2:\nsub w0, w0, #1\n"), listing);
        assertTrue(listing.contains("cbnz w0, L2\n"), listing);
        assertFalse(listing.contains("b L1"), listing);
    }

    @Test
    void threadsJumpsAndDuplicatesSmallExit() {
        assertEquals("""
                L0:
                cbz w0, L2
                L1:
                mov w0, #1
                L4:
                ret
                L2:
                mov w0, #2
                ret
                """, placeBlocksAndPrint("""
                L0:
                cbz w0, L2 ; taken 0.4
                L1:
                mov w0, #1
                b L3
                L2:
                mov w0, #2
                L3:
                b L4
                L4:
                ret(w0)
                """));
    }

    @Test
    void preservesEmptyInfiniteLoop() {
        assertEquals("L0:\nL1:\nb L1\n", placeBlocksAndPrint("L0:\nb L1\nL1:\nb L1\n"));
    }

    @Test
    void pathLongerThanMaxChainFallsThrough() {
        StringBuilder code = new StringBuilder();
        for (int i = 0; i < 10_000; i++) {
            code.append("L" + i + ":\ncbz w0, Lout ; taken 0.0001\nb L" + (i + 1) + "\n");
        }
        assertFalse(placeBlocksAndPrint(code + "L10000:\nret()\nLout:\nret()\n").contains("\nb "));
    }

    @Test
    void alignsOnlyHotLoops() {
        String loop = "L0:\nmov w1, #0\nL1:\nbl work()\ncbnz w0, L1 ; taken %s\nL2:\nret()\n";
        assertEquals(8, placeBlocks(loop.formatted("0.999")).blocks().get(1).alignment());
        assertEquals(4, placeBlocks(loop.formatted("0.75")).blocks().get(1).alignment());
    }

    @Test
    void splitsColdBlockThroughTrampoline() {
        MirFunction function =
                placeBlocks("L0:\ntbz w0, #3, L2 ; taken 1\nL1:\n" + "bl rare()\n".repeat(20) + "L2:\nret()\n");
        assertEquals(List.of(), MirVerifier.verify(function));
        assertEquals(
                List.of("L1"),
                function.blocks().stream()
                        .filter(Block::isCold)
                        .map(Block::toString)
                        .toList());
        assertTrue(Fixtures.formatListing(function).startsWith("L0:\ntbnz w0, #3, L3\nL2:\nret\nL3:\nb L1\nL1:\n"));
    }

    @Test
    void hotCalleeFollowsCallerAndUncalledFunctionIsLast() {
        MirModule module = MirParser.parse(new Source("test.mir", """
                mir 1
                function unused framed {
                L0:
                ret()
                }
                function once framed {
                L0:
                ret()
                }
                function often framed {
                L0:
                ret()
                }
                function main framed {
                L0:
                bl once()
                L1:
                bl often()
                cbnz w0, L1 ; taken 0.999
                L2:
                ret()
                }
                """));
        assertEquals(
                "[main, often, once, unused]",
                new BlockPlacement().order(module.functions()).toString());
    }

    private static String placeBlocksAndPrint(String code) {
        return Fixtures.formatListing(placeBlocks(code));
    }

    private static MirFunction placeBlocks(String code) {
        MirModule module = MirParser.parse(new Source("test.mir", "mir 1\nfunction f framed {\n" + code + "}\n"));
        new BlockPlacement().arrange(module.functions().getFirst(), Fixtures.createContext(RegisterFile.FULL));
        return module.functions().getFirst();
    }
}
