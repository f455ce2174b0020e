package sysy.frontend;

import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;
import sysy.frontend.Initializer.Element;
import sysy.ir.Alloca;
import sysy.ir.Builtin;
import sysy.ir.Constant;
import sysy.ir.Global;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * Emits the code that initializes one local array. Elements normally become stores, which the optimizer can forward to
 * loads. Once a program has too many of those, constants are copied from a read-only template by {@code memcpy}, so that
 * the size of the code does not depend on the size of a table.
 */
final class LocalArrayInitialization {
    /** An initialized array with more zeros than this is cleared by {@code memset}. */
    private static final int MAX_ZERO_STORES = 12;

    /** A run with fewer elements than this always becomes stores. */
    private static final int MIN_TEMPLATE_ELEMENTS = 16;

    /** Elements that are further apart than this belong to separate runs, so that a sparse array has small templates. */
    private static final int MAX_INDEX_GAP = 1024;

    private final IrEmitter emitter;
    private final GlobalAllocator globalAllocator;
    private final Token name;
    private final Alloca array;
    private final Function<Element, Value> evaluator;

    /** @param evaluator emits the code of an element's expression, and returns its value in the array's element type */
    LocalArrayInitialization(LoweringContext context, Token name, Alloca array, Function<Element, Value> evaluator) {
        this.emitter = context.emitter();
        this.globalAllocator = context.globalAllocator();
        this.name = name;
        this.array = array;
        this.evaluator = evaluator;
    }

    void emit(List<Element> elements) {
        boolean usesOnlyStores =
                elements.size() < MIN_TEMPLATE_ELEMENTS || globalAllocator.tryReserveStores(elements.size());
        if (usesOnlyStores && array.length() - elements.size() <= MAX_ZERO_STORES) {
            emitStoresWithZeros(elements);
            return;
        }
        if (!usesOnlyStores && elements.size() == array.length()) {
            emitCopy(elements);
            return;
        }
        Constant byteCount = Constant.of(Type.I64, array.bytes());
        emitter.getBuilder().call(Builtin.MEMSET, List.of(array, Constant.ofInt(0), byteCount));
        int runStart = 0;
        for (int end = 1; end <= elements.size(); end++) {
            if (end == elements.size()
                    || elements.get(end).index() - elements.get(end - 1).index() > MAX_INDEX_GAP) {
                List<Element> run = elements.subList(runStart, end);
                if (usesOnlyStores || run.size() < MIN_TEMPLATE_ELEMENTS) {
                    emitNonZeroStores(run);
                } else {
                    emitCopy(run);
                }
                runStart = end;
            }
        }
    }

    private void emitStoresWithZeros(List<Element> elements) {
        Constant zero = Constant.zero(array.element());
        long nextIndex = 0;
        for (Element element : elements) {
            while (nextIndex < element.index()) {
                emitStore(zero, nextIndex++);
            }
            emitStore(evaluator.apply(element), nextIndex++);
        }
        while (nextIndex < array.length()) {
            emitStore(zero, nextIndex++);
        }
    }

    private void emitNonZeroStores(List<Element> run) {
        for (Element element : run) {
            Value value = evaluator.apply(element);
            if (!value.equals(Constant.zero(array.element()))) {
                emitStore(value, element.index());
            }
        }
    }

    /** The copy comes first, so an element that is not constant can read the elements before it. */
    private void emitCopy(List<Element> run) {
        long firstIndex = run.getFirst().index();
        int length = Math.toIntExact(run.getLast().index() - firstIndex + 1);
        Global template = globalAllocator.allocateLocalConstant(name, new SysYType(array.element(), List.of(length)));
        template.markReadOnly();
        Constant byteCount = Constant.of(Type.I64, template.bytes());
        emitter.getBuilder().call(Builtin.MEMCPY, List.of(emitAddress(firstIndex), template, byteCount));
        for (Element element : run) {
            Value value = evaluator.apply(element);
            if (value instanceof Constant constant) {
                template.setInitialValue(element.index() - firstIndex, constant);
            } else {
                emitStore(value, element.index());
            }
        }
    }

    private void emitStore(Value value, long index) {
        emitter.getBuilder().store(value, emitAddress(index));
    }

    private Value emitAddress(long index) {
        return emitter.getBuilder().offset(array, index * Type.WORD_BYTES);
    }
}
