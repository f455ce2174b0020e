package sysy.pipeline;

import java.util.HashMap;
import java.util.Map;
import sysy.aarch64.Abi;
import sysy.aarch64.PhysRegs;
import sysy.mir.Block;
import sysy.mir.MirFunction;

/**
 * Interprocedural register allocation (IPRA): lets callers keep values in the caller-saved registers that a callee
 * never writes. Functions are allocated bottom-up, so a callee's clobber set is known before its callers are
 * allocated. A recursive call keeps the full clobber set.
 */
final class InterproceduralRegisterUsage {
    private final Map<String, PhysRegs> clobbersByFunction = new HashMap<>();

    /** Before allocation: narrows each call to what its callee has declared. */
    void narrowCallClobbers(MirFunction function) {
        for (Block block : function.blocks()) {
            block.instructions().replaceAll(instr -> {
                PhysRegs calleeClobbers = instr.clobbers().isEmpty() ? null : clobbersByFunction.get(instr.callee());
                return calleeClobbers == null
                        ? instr
                        : instr.withLinkage(
                                instr.linkage().withClobbers(instr.clobbers().intersect(calleeClobbers)));
            });
        }
    }

    /** After allocation: records the clobber set of {@code function}, except for main, where no caller benefits. */
    void recordClobbers(MirFunction function) {
        if (!function.name().equals("main")) {
            function.setClobbers(
                    function.writtenRegs().intersect(Abi.CALLER_SAVED).union(Abi.ALWAYS_CLOBBERED));
            clobbersByFunction.put(function.name(), function.clobbers());
        }
    }
}
