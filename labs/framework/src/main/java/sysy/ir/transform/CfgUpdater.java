package sysy.ir.transform;

import java.util.List;
import sysy.graph.FlowGraph;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Value;

/** Control-flow graph updates that keep phi operands consistent with the edges. */
public final class CfgUpdater {
    private CfgUpdater() {}

    /**
     * Replaces the terminator of {@code block} by a jump to its successor {@code target}, removing the
     * other edge.
     */
    public static void replaceBranchWithJump(BasicBlock block, BasicBlock target) {
        Terminator branch = block.terminator();
        for (BasicBlock other : branch.targets()) {
            if (other != target) {
                removePhiOperands(other, block);
            }
        }
        branch.erase();
        Builder.appendingTo(block, branch.line()).jump(target);
    }

    /** Removes the incoming value for {@code predecessor} from each phi of {@code block}. */
    public static void removePhiOperands(BasicBlock block, BasicBlock predecessor) {
        for (Phi phi : block.phis()) {
            phi.remove(predecessor);
        }
    }

    /**
     * Adds to each phi of {@code block} an incoming value for the new predecessor {@code added}, equal to that for
     * {@code old}.
     */
    public static void copyPhiOperands(BasicBlock block, BasicBlock old, BasicBlock added) {
        for (Phi phi : block.phis()) {
            phi.add(added, phi.valueFrom(old));
        }
    }

    /**
     * Redirects the edges from {@code predecessors} to {@code block} through one new block, and returns it. With a
     * single predecessor this splits the edge, as is needed for a critical edge.
     */
    public static BasicBlock splitPredecessors(BasicBlock block, List<BasicBlock> predecessors, String role) {
        BasicBlock mergeBlock = block.function().addBlock(role);
        for (Phi phi : block.phis()) {
            Phi merged = mergeBlock.addPhi(phi.type());
            for (BasicBlock predecessor : predecessors) {
                merged.add(predecessor, phi.remove(predecessor));
            }
            phi.add(mergeBlock, merged);
            Value uniqueValue = merged.onlyValue();
            if (uniqueValue != null) {
                merged.replaceWith(uniqueValue);
            }
        }
        Builder.appendingTo(mergeBlock, predecessors.getFirst().terminator().line())
                .jump(block);
        for (BasicBlock predecessor : predecessors) {
            predecessor.terminator().replaceTarget(block, mergeBlock);
        }
        return mergeBlock;
    }

    /**
     * Moves {@code first} and all later instructions to a new block, and returns it. The old block is left without
     * a terminator.
     */
    public static BasicBlock splitBlock(Instruction first, String role) {
        BasicBlock tail = first.block().function().addBlock(role);
        moveTail(first, tail);
        return tail;
    }

    /**
     * Moves {@code first}, all later instructions and the outgoing edges to the end of the unterminated block
     * {@code destination}.
     */
    public static void moveTail(Instruction first, BasicBlock destination) {
        BasicBlock origin = first.block();
        for (BasicBlock successor : origin.successors()) {
            for (Phi phi : successor.phis()) {
                phi.replaceSource(origin, destination);
            }
        }
        Instruction instruction = first;
        while (instruction != null) {
            Instruction next = instruction.next();
            destination.append(instruction);
            instruction = next;
        }
    }

    /** Removes the unreachable blocks of {@code function} and sorts the others in reverse postorder. */
    public static void removeUnreachableBlocks(Function function) {
        FlowGraph<BasicBlock> graph = function.flowGraph();
        for (BasicBlock block : graph.nodes()) {
            if (!graph.isReachable(block)) {
                for (BasicBlock successor : block.successors()) {
                    if (graph.isReachable(successor)) {
                        removePhiOperands(successor, /* predecessor= */ block);
                    }
                }
                eraseInstructions(block);
            }
        }
        function.setBlocks(graph.reversePostorder());
    }

    /** Erases every instruction of the block. */
    public static void eraseInstructions(BasicBlock block) {
        for (Instruction instruction : block) {
            instruction.erase();
        }
    }

    /**
     * Erases the body of a {@code function} that is being deleted, which removes its instructions from the use
     * lists of globals.
     */
    public static void eraseInstructions(Function function) {
        for (BasicBlock block : function.blocks()) {
            eraseInstructions(block);
        }
    }
}
