package sysy.reference.opt.scalar;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Instruction;
import sysy.ir.Phi;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.Cloner;

/**
 * A planned upward code motion: {@code instructions} move from the start of {@code block} to the end of its
 * predecessor {@code from}. All other incoming edges share one copy, which trace scheduling calls compensation
 * code.
 */
record HoistCandidate(BasicBlock from, BasicBlock block, List<Instruction> instructions) {
    void applyHoist() {
        if (block.onlyPredecessor() != null) {
            block.phis().forEach(phi -> phi.replaceWith(phi.valueFrom(from)));
            instructions.forEach(instruction -> instruction.moveBefore(from.terminator()));
        } else if (!instructions.isEmpty()) {
            copyInto(List.of(from, getOrCreateCompensationBlock()));
        }
    }

    /**
     * Returns a block that executes exactly when {@code block} is entered from a predecessor other than
     * {@code from}.
     */
    private BasicBlock getOrCreateCompensationBlock() {
        List<BasicBlock> otherPredecessors = new ArrayList<>(block.predecessors());
        otherPredecessors.remove(from);
        boolean exists = otherPredecessors.size() == 1
                && otherPredecessors.getFirst().successors().size() == 1;
        return exists ? otherPredecessors.getFirst() : CfgUpdater.splitPredecessors(block, otherPredecessors, "rejoin");
    }

    private void copyInto(List<BasicBlock> predecessors) {
        List<Phi> oldPhis = block.phis();
        Map<Instruction, Phi> results = new LinkedHashMap<>();
        instructions.forEach(instruction -> results.put(instruction, block.addPhi(instruction.type())));
        for (BasicBlock predecessor : predecessors) {
            Cloner cloner = new Cloner();
            oldPhis.forEach(phi -> cloner.substitute(phi, phi.valueFrom(predecessor)));
            Builder builder = Builder.before(predecessor.terminator());
            results.forEach((instruction, phi) -> phi.add(predecessor, cloner.copy(instruction, builder)));
        }
        results.forEach(Instruction::replaceWith);
        results.values().stream().filter(Phi::isUnused).forEach(Phi::erase);
    }
}
