package sysy.sim.jit;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IF_ICMPGT;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LALOAD;
import static org.objectweb.asm.Opcodes.LASTORE;
import static org.objectweb.asm.Opcodes.LCMP;

import org.objectweb.asm.MethodVisitor;
import sysy.sim.interpreter.LongStack;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.Uop;

/**
 * Emits bytecode for the micro-ops that check callee-saved registers. A call may need dozens, so their shadow stack
 * is cached in JVM locals. A full stack or a failed check takes a side exit.
 */
final class CalleeSavedCheckEmitter {
    private final LongStack saved;
    private final RegionClass regionClass;
    private final MethodVisitor method;
    private final LocalVariableMap localMap;

    CalleeSavedCheckEmitter(LongStack saved, RegionClass regionClass, LocalVariableMap localMap) {
        this.saved = saved;
        this.regionClass = regionClass;
        this.method = regionClass.method;
        this.localMap = localMap;
    }

    static boolean handles(MicroOpcode op) {
        return op == MicroOpcode.PUSH || op == MicroOpcode.POP || op == MicroOpcode.CHECK_KEPT;
    }

    void emitPrologue() {
        regionClass.pushConstant(saved);
        regionClass.emitCall(LongStack.class, "values");
        method.visitVarInsn(ASTORE, LocalVariableMap.SAVED);
        regionClass.pushConstant(saved);
        regionClass.emitCall(LongStack.class, "size");
        method.visitVarInsn(ISTORE, LocalVariableMap.SAVED_SIZE);
    }

    void emitEpilogue() {
        regionClass.pushConstant(saved);
        method.visitVarInsn(ILOAD, LocalVariableMap.SAVED_SIZE);
        regionClass.emitCall(LongStack.class, "setSize");
    }

    /** Emits a side exit at {@code pc}, taken unless the shadow stack has capacity for {@code count} pushes. */
    void emitCapacityCheck(int count, int pc) {
        method.visitVarInsn(ILOAD, LocalVariableMap.SAVED_SIZE);
        method.visitLdcInsn(count);
        method.visitInsn(IADD);
        method.visitVarInsn(ALOAD, LocalVariableMap.SAVED);
        method.visitInsn(ARRAYLENGTH);
        method.visitJumpInsn(IF_ICMPGT, localMap.getExitLabel(pc));
    }

    void emitOp(Uop uop, int pc) {
        switch (uop.op()) {
            case PUSH -> {
                pushTop();
                localMap.load(uop.a());
                method.visitInsn(LASTORE);
                method.visitIincInsn(LocalVariableMap.SAVED_SIZE, 1);
            }
            case POP -> {
                method.visitIincInsn(LocalVariableMap.SAVED_SIZE, -1);
                pushTop();
                method.visitInsn(LALOAD);
                localMap.store(uop.d());
            }
            default -> {
                localMap.load(uop.a());
                localMap.load(uop.b());
                method.visitInsn(LCMP);
                method.visitJumpInsn(IFNE, localMap.getExitLabel(pc));
            }
        }
    }

    private void pushTop() {
        method.visitVarInsn(ALOAD, LocalVariableMap.SAVED);
        method.visitVarInsn(ILOAD, LocalVariableMap.SAVED_SIZE);
    }
}
