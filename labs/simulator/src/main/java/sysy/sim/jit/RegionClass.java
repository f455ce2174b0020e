package sysy.sim.jit;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V25;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Generates the JVM class of one compiled region. The class holds one run's objects in static final fields, which
 * the JVM treats as constants. It is a hidden class, so it can be unloaded once the run is unreachable.
 */
final class RegionClass {
    private static final String NAME = "sysy/sim/jit/GeneratedRegion";
    private static final String OBJECT = "java/lang/Object";

    final MethodVisitor method;

    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final List<Object> constants = new ArrayList<>();
    private final Map<Class<?>, Map<String, Method>> methods = new HashMap<>();

    RegionClass() {
        writer.visit(V25, ACC_FINAL, NAME, null, OBJECT, new String[] {Type.getInternalName(CompiledRegion.class)});
        method = writer.visitMethod(ACC_PUBLIC, "run", "(II)I", null, null);
    }

    /** Pushes an object of the run. */
    void pushConstant(Object constant) {
        if (!constants.contains(constant)) {
            constants.add(constant);
        }
        int index = constants.indexOf(constant);
        method.visitFieldInsn(GETSTATIC, NAME, "constant" + index, Type.getDescriptor(constant.getClass()));
    }

    /** The one public method with this name, whether that is spelled {@code setSp} or {@code SET_SP}. */
    Method findMethod(Class<?> owner, String name) {
        Map<String, Method> byName = methods.computeIfAbsent(owner, _ -> new HashMap<>());
        if (byName.isEmpty()) {
            for (Method candidate : owner.getMethods()) {
                byName.put(candidate.getName().toUpperCase(Locale.ROOT), candidate);
            }
        }
        return Objects.requireNonNull(byName.get(name.replace("_", "").toUpperCase(Locale.ROOT)), name);
    }

    void emitCall(Class<?> owner, String name) {
        Method callee = findMethod(owner, name);
        method.visitMethodInsn(
                Modifier.isStatic(callee.getModifiers()) ? INVOKESTATIC : INVOKEVIRTUAL,
                Type.getInternalName(owner),
                callee.getName(),
                Type.getMethodDescriptor(callee),
                false);
    }

    CompiledRegion load() {
        method.visitMaxs(0, 0);
        emitConstructor();
        emitStaticInitializer();
        try {
            Class<?> loaded = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(writer.toByteArray(), List.copyOf(constants), true)
                    .lookupClass();
            return (CompiledRegion) loaded.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot load a compiled region", e);
        }
    }

    private void emitConstructor() {
        MethodVisitor init = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        init.visitVarInsn(ALOAD, 0);
        init.visitMethodInsn(INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        init.visitInsn(RETURN);
        init.visitMaxs(0, 0);
    }

    /** Each field takes its value from {@code MethodHandles.classDataAt(MethodHandles.lookup(), "_", type, index)}. */
    private void emitStaticInitializer() {
        MethodVisitor init = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
        String handles = Type.getInternalName(MethodHandles.class);
        String lookup = Type.getDescriptor(MethodHandles.Lookup.class);
        for (int i = 0; i < constants.size(); i++) {
            Type type = Type.getType(constants.get(i).getClass());
            writer.visitField(ACC_STATIC | ACC_FINAL, "constant" + i, type.getDescriptor(), null, null);
            init.visitMethodInsn(INVOKESTATIC, handles, "lookup", "()" + lookup, false);
            init.visitLdcInsn("_");
            init.visitLdcInsn(type);
            init.visitLdcInsn(i);
            init.visitMethodInsn(
                    INVOKESTATIC,
                    handles,
                    "classDataAt",
                    "(" + lookup + "Ljava/lang/String;Ljava/lang/Class;I)Ljava/lang/Object;",
                    false);
            init.visitTypeInsn(CHECKCAST, type.getInternalName());
            init.visitFieldInsn(PUTSTATIC, NAME, "constant" + i, type.getDescriptor());
        }
        init.visitInsn(RETURN);
        init.visitMaxs(0, 0);
    }
}
