package sysy.grader.sandbox.metering;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import sysy.grader.worker.fuel.Fuel;

/**
 * Emits one method's code with its fuel charges. Each basic block adds its cost to a local variable, which the JIT
 * compiler keeps in a register. That is flushed to {@link Fuel#consumed} on return, and periodically in loops.
 */
final class ChargeEmitter {
    static final ClassDesc FUEL = ClassDesc.of(Fuel.class.getName());
    static final String COUNTER = "consumed";

    /** {@link Fuel} has a static replacement for every overload of these. */
    private static final Set<String> CLOCK_METHODS = Set.of(
            "java/lang/System.nanoTime",
            "java/lang/System.currentTimeMillis",
            "java/lang/Thread.sleep",
            "java/util/concurrent/TimeUnit.sleep");

    /** {@link Fuel} has a static replacement for only these overloads. */
    private static final Set<String> CLOCK_OVERLOADS = Set.of(
            "java/time/Instant.now()Ljava/time/Instant;", "java/util/concurrent/locks/LockSupport.parkNanos(J)V");

    private static final int FLUSH_THRESHOLD = 10_000;

    /** A straight-line method that costs no more than this is covered by the cost of its call. Accessors stay inlinable. */
    private static final int MAX_FREE_COST = 4;

    /** A method may have 65,535 bytes of code. One that could outgrow this is not charged for its own instructions. */
    private static final int MAX_CODE_BYTES = 60_000;

    /** An upper bound on the bytes added to one block or bulk operation, apart from the flush in a loop. */
    private static final int CHARGE_BYTES = 24;

    private static final int LOOP_FLUSH_BYTES = 32;

    private final CodeBuilder builder;
    private final CodeAttribute code;
    private final boolean replacesClock;
    private final int pendingSlot;

    /** @param replacesClock whether calls that read the time or sleep go to {@link Fuel} */
    ChargeEmitter(CodeBuilder builder, CodeAttribute code, boolean replacesClock) {
        this.builder = builder;
        this.code = code;
        this.replacesClock = replacesClock;
        this.pendingSlot = code.maxLocals();
    }

    void emitMethod() {
        List<CodeElement> elements = code.elementList();
        List<List<CodeElement>> blocks = splitBlocks(elements);
        Set<CodeElement> backEdges = findBackEdges(elements);
        long chargeCount = blocks.size();
        for (CodeElement element : elements) {
            chargeCount += isBulkOperation(element) ? 1 : 0;
        }
        if (code.codeLength() + CHARGE_BYTES * chargeCount + (long) LOOP_FLUSH_BYTES * backEdges.size()
                > MAX_CODE_BYTES) {
            elements.forEach(this::emitUncharged);
        } else if (blocks.size() == 1) {
            int cost = getCost(elements);
            if (cost > MAX_FREE_COST) {
                builder.getstatic(FUEL, COUNTER, CD_long)
                        .loadConstant((long) cost)
                        .ladd()
                        .putstatic(FUEL, COUNTER, CD_long);
            }
            elements.forEach(this::emitElement);
        } else {
            builder.iconst_0().istore(pendingSlot);
            blocks.forEach(block -> emitBlock(block, backEdges));
        }
    }

    private void emitBlock(List<CodeElement> block, Set<CodeElement> backEdges) {
        int unchargedCost = getCost(block);
        for (CodeElement element : block) {
            while (unchargedCost > 0 && element instanceof Instruction) {
                int increment = Math.min(unchargedCost, Short.MAX_VALUE);
                builder.iinc(pendingSlot, increment);
                unchargedCost -= increment;
            }
            if (element instanceof ReturnInstruction || element instanceof ThrowInstruction) {
                emitFlush();
            } else if (backEdges.contains(element)) {
                Label skip = builder.newLabel();
                builder.iload(pendingSlot).loadConstant(FLUSH_THRESHOLD).if_icmplt(skip);
                emitFlush();
                builder.iconst_0().istore(pendingSlot).labelBinding(skip);
            }
            emitElement(element);
        }
    }

    private void emitFlush() {
        builder.getstatic(FUEL, COUNTER, CD_long)
                .iload(pendingSlot)
                .i2l()
                .ladd()
                .putstatic(FUEL, COUNTER, CD_long);
    }

    private void emitElement(CodeElement element) {
        if (isBulkOperation(element)) {
            emitBulkOperation(element);
        } else {
            emitUncharged(element);
        }
    }

    private void emitUncharged(CodeElement element) {
        if (replacesClock && element instanceof InvokeInstruction call && isClockCall(call)) {
            emitClockCall(call);
        } else {
            builder.with(element);
        }
    }

    private static int getCost(List<CodeElement> block) {
        int cost = 0;
        for (CodeElement element : block) {
            cost += element instanceof Instruction instruction ? CostModel.getCost(instruction) : 0;
        }
        return cost;
    }

    /** The branches to an earlier label. Every loop that javac emits has one. */
    private static Set<CodeElement> findBackEdges(List<CodeElement> elements) {
        Set<Label> boundLabels = new HashSet<>();
        Set<CodeElement> backEdges = Collections.newSetFromMap(new IdentityHashMap<>());
        for (CodeElement element : elements) {
            if (element instanceof LabelTarget target) {
                boundLabels.add(target.label());
            } else if (element instanceof BranchInstruction branch && boundLabels.contains(branch.target())) {
                backEdges.add(branch);
            }
        }
        return backEdges;
    }

    private static List<List<CodeElement>> splitBlocks(List<CodeElement> elements) {
        Set<Label> targets = new HashSet<>();
        for (CodeElement element : elements) {
            switch (element) {
                case BranchInstruction branch -> targets.add(branch.target());
                case ExceptionCatch handler -> targets.add(handler.handler());
                case TableSwitchInstruction table -> {
                    targets.add(table.defaultTarget());
                    table.cases().forEach(switchCase -> targets.add(switchCase.target()));
                }
                case LookupSwitchInstruction lookup -> {
                    targets.add(lookup.defaultTarget());
                    lookup.cases().forEach(switchCase -> targets.add(switchCase.target()));
                }
                default -> {}
            }
        }
        List<List<CodeElement>> blocks = new ArrayList<>();
        boolean followsBranch = true;
        for (CodeElement element : elements) {
            if (followsBranch || (element instanceof LabelTarget label && targets.contains(label.label()))) {
                blocks.add(new ArrayList<>());
            }
            blocks.getLast().add(element);
            followsBranch = element instanceof BranchInstruction;
        }
        return blocks;
    }

    /** Whether this is one instruction whose work grows with the length of an array. */
    private static boolean isBulkOperation(CodeElement element) {
        return switch (element) {
            case NewPrimitiveArrayInstruction _, NewReferenceArrayInstruction _, NewMultiArrayInstruction _ -> true;
            case InvokeInstruction call ->
                isArrayClone(call)
                        || (call.name().equalsString("arraycopy")
                                && call.owner().name().equalsString("java/lang/System"));
            default -> false;
        };
    }

    private static boolean isArrayClone(InvokeInstruction call) {
        return call.name().equalsString("clone") && call.owner().asSymbol().isArray();
    }

    private void emitBulkOperation(CodeElement element) {
        int dimensionCount = switch (element) {
            case NewMultiArrayInstruction array -> array.dimensions();
            case InvokeInstruction call when isArrayClone(call) -> 1;
            default -> 0;
        };
        if (dimensionCount > 0) {
            builder.with(element).dup().loadConstant(dimensionCount);
            builder.invokestatic(FUEL, "chargeArray", MethodTypeDesc.of(CD_void, CD_Object, CD_int));
        } else {
            // The length is the last operand.
            builder.dup().invokestatic(FUEL, "chargeElements", MethodTypeDesc.of(CD_void, CD_int));
            builder.with(element);
        }
    }

    private static boolean isClockCall(InvokeInstruction call) {
        String method = call.owner().asInternalName() + "." + call.name().stringValue();
        return CLOCK_METHODS.contains(method)
                || CLOCK_OVERLOADS.contains(method + call.type().stringValue());
    }

    private void emitClockCall(InvokeInstruction call) {
        MethodTypeDesc type = call.opcode() == Opcode.INVOKESTATIC
                ? call.typeSymbol()
                : call.typeSymbol().insertParameterTypes(0, call.owner().asSymbol());
        builder.invokestatic(FUEL, call.name().stringValue(), type);
    }
}
