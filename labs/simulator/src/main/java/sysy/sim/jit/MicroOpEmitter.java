package sysy.sim.jit;

import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.POP2;

import java.util.BitSet;
import java.util.Iterator;
import org.objectweb.asm.MethodVisitor;
import sysy.sim.interpreter.GuestMemory;
import sysy.sim.interpreter.MachineState;
import sysy.sim.timing.CycleCounter;
import sysy.sim.uop.FloatOps;
import sysy.sim.uop.IntegerOps;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.MoveOps;
import sysy.sim.uop.Poison;
import sysy.sim.uop.Uop;

/**
 * Emits a micro-op as a call to the interpreter's helper method, which the JVM inlines, so the JIT does not
 * duplicate its semantics. {@link MemoryAccessEmitter} emits most loads and stores instead.
 */
final class MicroOpEmitter {
    private final MachineState machine;
    private final RegionClass regionClass;
    private final MethodVisitor method;
    private final LocalVariableMap localMap;
    private final MemoryAccessEmitter accesses;

    MicroOpEmitter(MachineState machine, RegionClass regionClass, LocalVariableMap localMap) {
        this.machine = machine;
        this.regionClass = regionClass;
        this.method = regionClass.method;
        this.localMap = localMap;
        this.accesses = new MemoryAccessEmitter(machine, regionClass, localMap);
    }

    void startBlock() {
        accesses.startBlock();
    }

    /** Invalidates the cached index of {@code cell}, which another emitter has written. */
    void invalidateIndex(int cell) {
        accesses.invalidateIndex(cell);
    }

    /** Emits {@code uop}; {@code known} is the set of cells known to be defined before it. */
    void emitOp(Uop uop, int pc, BitSet known) {
        if (machine.timer != null && uop.op().accessesMemory()) {
            regionClass.pushConstant(machine.timer);
            accesses.pushAddress(uop);
            method.visitLdcInsn(pc);
            regionClass.emitCall(CycleCounter.class, "access");
        }
        if (MemoryAccessEmitter.handles(machine, pc)) {
            accesses.emitAccess(uop, pc);
        } else {
            emitComputation(uop, pc, known);
        }
        if (uop.op() != MicroOpcode.SET_SP || !MemoryAccessEmitter.handles(machine, pc)) {
            accesses.invalidateIndex(uop.d());
        }
    }

    private void emitComputation(Uop uop, int pc, BitSet known) {
        if (uop.op() == MicroOpcode.COPY64) {
            localMap.load(uop.a());
        } else if (uop.op() == MicroOpcode.COPY32 && known.get(uop.a())) {
            emitHelperCall(new Uop(MicroOpcode.OR32, uop.d(), uop.a(), Uop.ZERO, Uop.ZERO), pc);
        } else if (uop.op() == MicroOpcode.SELECT) {
            uop.inputs().forEach(localMap::load);
            regionClass.emitCall(MoveOps.class, "choose");
        } else {
            emitHelperCall(uop, pc);
        }
        if (uop.d() == Uop.DISCARD) {
            method.visitInsn(POP2);
        } else {
            localMap.store(uop.d());
        }
    }

    /** Emits a guard that takes the side exit at {@code pc} if {@code cell} may hold poison. */
    void emitPoisonGuard(int cell, int pc) {
        localMap.loadWord(cell);
        method.visitLdcInsn(Poison.MARK);
        method.visitJumpInsn(IF_ICMPEQ, localMap.getExitLabel(pc));
    }

    /**
     * Emits a call to the helper of {@code uop}. Its long parameters are the inputs; an int parameter is {@code
     * pc}.
     */
    void emitHelperCall(Uop uop, int pc) {
        Class<?> type = switch (uop.op().kind()) {
            case INTEGER -> IntegerOps.class;
            case FLOAT -> FloatOps.class;
            case MOVE -> MoveOps.class;
            case LOAD, STORE, STACK -> pushReceiver(machine.memory, GuestMemory.class);

            case SERVICE, CONTROL -> pushReceiver(machine, MachineState.class);
        };
        Iterator<Integer> inputs = uop.inputs().iterator();
        for (Class<?> parameter : regionClass.findMethod(type, uop.op().name()).getParameterTypes()) {
            if (parameter == long.class) {
                localMap.load(inputs.next());
            } else {
                method.visitLdcInsn(pc);
            }
        }
        regionClass.emitCall(type, uop.op().name());
    }

    private <T> Class<T> pushReceiver(T receiver, Class<T> type) {
        regionClass.pushConstant(receiver);
        return type;
    }
}
