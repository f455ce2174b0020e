package sysy.grader.sandbox.metering;

import static java.lang.constant.ConstantDescs.CD_long;
import static sysy.grader.sandbox.metering.ChargeEmitter.COUNTER;
import static sysy.grader.sandbox.metering.ChargeEmitter.FUEL;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.ReturnInstruction;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import sysy.grader.worker.fuel.Fuel;

/**
 * Rewrites class files to keep {@link Fuel#consumed} up to date. The output has no stack maps, since computing them needs
 * the whole class hierarchy, so workers run with bytecode verification off. Every input comes from javac.
 */
final class Instrumenter {
    private final ClassFile classFile =
            ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.DeadCodeOption.KEEP_DEAD_CODE);

    /**
     * Makes each basic block charge its cost on entry.
     *
     * @param replacesClock whether calls that read the time or sleep go to {@link Fuel}
     */
    byte[] addCharges(byte[] classBytes, boolean replacesClock) {
        return transformCode(
                classBytes, _ -> true, (builder, code) -> new ChargeEmitter(builder, code, replacesClock).emitMethod());
    }

    /** Makes the selected methods refund all the fuel that is consumed between their entry and their return. */
    byte[] addRefunds(byte[] classBytes, Predicate<MethodModel> isRefunded) {
        return transformCode(classBytes, isRefunded, Instrumenter::emitRefunded);
    }

    private byte[] transformCode(
            byte[] classBytes, Predicate<MethodModel> isSelected, BiConsumer<CodeBuilder, CodeAttribute> emitter) {
        MethodTransform transform = (method, element) -> {
            if (element instanceof CodeAttribute code) {
                method.withCode(builder -> emitter.accept(builder, code));
            } else {
                method.with(element);
            }
        };
        return classFile.transformClass(
                classFile.parse(classBytes), ClassTransform.transformingMethods(isSelected, transform));
    }

    private static void emitRefunded(CodeBuilder builder, CodeAttribute code) {
        int savedSlot = code.maxLocals();
        builder.getstatic(FUEL, COUNTER, CD_long).storeLocal(TypeKind.LONG, savedSlot);
        for (CodeElement element : code) {
            if (element instanceof ReturnInstruction) {
                builder.loadLocal(TypeKind.LONG, savedSlot).putstatic(FUEL, COUNTER, CD_long);
            }
            builder.with(element);
        }
    }
}
