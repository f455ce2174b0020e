package sysy.reference.opt.idiom;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.LoopSimplify;
import sysy.reference.opt.loop.NonNegativeLoopVersioning;

/**
 * Bitwise idiom recognition: replaces a loop that computes a word one bit at a time with the bitwise operations
 * that SysY lacks. It uses symbolic execution rather than pattern matching, and replaces the loop if every result
 * is a {@link BitFormula}. Loop versioning retains a copy of the loop for negative inputs.
 */
public final class BitwiseIdiomRecognition implements FunctionTransform {
    private static final int MAX_LOOP_SIZE = 80;
    private static final int MAX_INPUTS = 3;
    private static final int MAX_CANDIDATE_LOOPS = 40;

    @Override
    public void run(Function function) {
        List<CanonicalLoop> loops = LoopSimplify.simplifyLoops(function);
        loops.stream()
                .filter(BitwiseIdiomRecognition::isCandidate)
                .limit(MAX_CANDIDATE_LOOPS)
                .toList()
                .forEach(BitwiseIdiomRecognition::tryReplaceLoop);
        CfgUpdater.removeUnreachableBlocks(function);
    }

    private static boolean isCandidate(CanonicalLoop loop) {
        if (!loop.isInnermost()
                || loop.getInstructionCount() > MAX_LOOP_SIZE
                || loop.getExitBlocks().size() != 1
                || loop.isRemainder()) {
            return false;
        }
        List<Instruction> instructions = loop.getInstructions();
        return instructions.stream().anyMatch(instruction -> instruction.is(Op.SDIV) || instruction.is(Op.LSHR))
                && instructions.stream()
                        .allMatch(instruction -> instruction instanceof Terminator
                                || ((instruction.op().isPure() || instruction.is(Op.PHI))
                                        && (instruction.type() == Type.I32 || instruction.type() == Type.I1)));
    }

    private static void tryReplaceLoop(CanonicalLoop loop) {
        LoopSimplify.formLcssa(loop);
        BasicBlock exit = loop.getExitBlocks().getFirst();
        List<Value> inputs = Stream.concat(loop.getInstructions().stream(), exit.phis().stream())
                .flatMap(instruction -> instruction.operands().stream())
                .filter(operand -> loop.isInvariant(operand) && !(operand instanceof Constant))
                .distinct()
                .toList();
        if (inputs.isEmpty()
                || inputs.size() > MAX_INPUTS
                || inputs.stream().anyMatch(input -> input.type() != Type.I32)) {
            return;
        }
        BddManager bdd = new BddManager();
        SymbolicExecutor executor = new SymbolicExecutor(loop, inputs, bdd);
        if (!executor.executeLoop(exit)) {
            return;
        }
        Map<Phi, BitFormula> formulas = new LinkedHashMap<>();
        for (Phi phi : exit.phis()) {
            BitFormula formula =
                    phi.type() == Type.I32 ? BitFormula.of(executor.getBitVector(phi), inputs.size(), bdd) : null;
            if (formula == null) {
                return;
            }
            formulas.put(phi, formula);
        }
        NonNegativeLoopVersioning.assumeNonNegative(loop, inputs);
        BasicBlock preheader = loop.getPreheader();
        formulas.forEach(
                (phi, formula) -> phi.add(preheader, formula.emitInstructions(inputs, loop.createPreheaderBuilder())));
        CfgUpdater.removePhiOperands(loop.getHeader(), preheader);
        preheader.terminator().replaceTarget(loop.getHeader(), exit);
    }
}
