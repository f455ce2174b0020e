package sysy.ir.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import sysy.graph.Dominators;
import sysy.graph.FlowGraph;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * Decides whether a load may be speculated, that is, executed where the program would not execute it.
 *
 * <p>The address must be valid, and the element must also have been written. An unwritten element of a local array is
 * undefined, and any later pass may branch on a value that it finds available or use it as a subscript, which the
 * simulator reports and LLVM treats as undefined behavior. So no pass loads such an element. A global is always
 * initialized. An element of a local array is initialized after a dominating access or fill.
 */
public final class LoadSafety {
    /** A {@code memset} or {@code memcpy} to constant offsets of a local array. */
    private record Fill(long offset, long bytes, BasicBlock block) {}

    /** The fills of one local array, and for each constant offset the blocks that load or store it. */
    private record Initializers(List<Fill> fills, Map<Long, Set<BasicBlock>> accessBlocks) {}

    private final FlowGraph<BasicBlock> graph;
    private final Dominators<BasicBlock> dominators;
    private final Map<Alloca, Initializers> cache = new HashMap<>();

    public LoadSafety(FlowGraph<BasicBlock> graph, Dominators<BasicBlock> dominators) {
        this.graph = graph;
        this.dominators = dominators;
    }

    public static LoadSafety of(CfgAnalyses cfg) {
        return new LoadSafety(cfg.graph(), cfg.dominators());
    }

    /** Returns whether {@code location} is a valid and initialized part of a global or alloca at the end of {@code block}. */
    public boolean canSpeculate(MemoryLocation location, BasicBlock block) {
        return location.isDereferenceable()
                && isInitialized(location.base(), location.offset(), location.bytes(), block);
    }

    /** Returns whether {@code object} is a global or alloca that is initialized throughout at the end of {@code block}. */
    public boolean isFullyInitialized(Value object, BasicBlock block) {
        return isInitialized(object, 0, MemoryLocation.getObjectSize(object), block);
    }

    private boolean isInitialized(Value object, long offset, long bytes, BasicBlock block) {
        if (!(object instanceof Alloca array)) {
            return object instanceof Global;
        }
        Initializers initializers = cache.computeIfAbsent(array, LoadSafety::findInitializers);
        for (Fill fill : initializers.fills) {
            if (fill.offset <= offset && offset + bytes <= fill.offset + fill.bytes && dominates(fill.block, block)) {
                return true;
            }
        }
        return LongStream.iterate(offset, element -> element < offset + bytes, element -> element + Type.WORD_BYTES)
                .mapToObj(element -> initializers.accessBlocks.getOrDefault(element, Set.of()))
                .allMatch(blocks -> blocks.stream().anyMatch(accessBlock -> dominates(accessBlock, block)));
    }

    /** Returns false for a block that is newer than the analysis. */
    private boolean dominates(BasicBlock dominator, BasicBlock block) {
        return graph.contains(dominator) && graph.contains(block) && dominators.dominates(dominator, block);
    }

    private static Initializers findInitializers(Alloca array) {
        Initializers initializers = new Initializers(new ArrayList<>(), new HashMap<>());
        collectInitializers(array, 0, initializers);
        return initializers;
    }

    /** Adds the users of {@code pointer}, which is {@code offset} bytes into the array. */
    private static void collectInitializers(Value pointer, long offset, Initializers initializers) {
        for (Instruction user : pointer.users()) {
            if (user instanceof ElementAddress address && address.index() instanceof Constant index) {
                collectInitializers(address, offset + index.value() * address.stride(), initializers);
            } else if (user.isAccess()) {
                for (int wordOffset = 0; wordOffset < user.accessType().bytes(); wordOffset += Type.WORD_BYTES) {
                    initializers
                            .accessBlocks
                            .computeIfAbsent(offset + wordOffset, _ -> new LinkedHashSet<>())
                            .add(user.block());
                }
            } else if (user instanceof Call call
                    && (call.callee() == Builtin.MEMSET || call.callee() == Builtin.MEMCPY)
                    && call.operand(0).equals(pointer)
                    && call.operand(2) instanceof Constant size) {
                initializers.fills.add(new Fill(offset, size.value(), call.block()));
            }
        }
    }
}
