package sysy.mir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import sysy.aarch64.Abi;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.RegClass;

class RegisterFileTest {
    @Test
    void limitedToKeepsBothClassesAndExcludesPlatformRegister() {
        for (int count = RegisterFile.MINIMUM; count <= 40; count++) {
            RegisterFile registerFile = RegisterFile.FULL.limitedTo(count);
            assertEquals(Math.min(count, 30), registerFile.of(RegClass.INT).size());
            assertEquals(Math.min(count, 32), registerFile.of(RegClass.FLOAT).size());
            assertEquals(Optional.empty(), registerFile.shortage());
            assertFalse(registerFile.contains(Abi.PLATFORM));
        }
        assertEquals("x0-x3,x19-x20,v0-v3,v8-v9", RegisterFile.FULL.limitedTo(6).toString());
    }

    @Test
    void reportsShortageWithOnlyArgumentRegisters() {
        assertTrue(
                RegisterFile.FULL.without(PhysRegs.parse("x8-x30")).shortage().isPresent());
    }
}
