package sysy.reference.opt.idiom;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;

/**
 * Symbolic execution of a loop in loop-closed SSA (LCSSA) form: each bit of each value is a BDD over the bits of
 * the inputs, which are assumed non-negative. Bit p of input i is BDD variable {@code p * inputCount + i}, because
 * this interleaved order keeps the BDDs of sums and comparisons small.
 */
final class SymbolicExecutor {
    /** One iteration per bit of a word, plus one for the exit test. */
    private static final int MAX_ITERATIONS = Integer.SIZE + 1;

    private final CanonicalLoop loop;
    private final BddManager bdd;
    private final BitBlaster bitBlaster;
    private final Map<Value, int[]> bitVectors = new HashMap<>();

    /** The path condition of each block, relative to the start of the current iteration. */
    private final Map<BasicBlock, Integer> pathConditions = new HashMap<>();

    SymbolicExecutor(CanonicalLoop loop, List<Value> inputs, BddManager bdd) {
        this.loop = loop;
        this.bdd = bdd;
        bitBlaster = new BitBlaster(bdd);
        for (int i = 0; i < inputs.size(); i++) {
            int[] bitVector = new int[Integer.SIZE];
            for (int bit = 0; bit < Integer.SIZE - 1; bit++) {
                bitVector[bit] = bdd.getVariableNode(bit * inputs.size() + i);
            }
            bitVectors.put(inputs.get(i), bitVector);
        }
    }

    /**
     * Executes the loop and returns whether it is proven to terminate for every input. If so, the phis of its only
     * exit block {@code exit} have their bit vectors.
     */
    boolean executeLoop(BasicBlock exit) {
        int running = BddManager.TRUE;
        exit.phis().forEach(phi -> bitVectors.put(phi, new int[phi.type().bits()]));
        for (int iteration = 0; iteration < MAX_ITERATIONS && running != BddManager.FALSE; iteration++) {
            Map<Value, int[]> incoming = new HashMap<>();
            for (Phi phi : loop.getHeader().phis()) {
                incoming.put(
                        phi, getBitVector(iteration == 0 ? loop.getInitialValue(phi) : loop.getBackedgeValue(phi)));
            }
            bitVectors.putAll(incoming);
            if (!loop.getBlocks().stream().allMatch(this::executeBlock)) {
                return false;
            }
            for (Phi phi : exit.phis()) {
                bitVectors.put(phi, evaluatePhi(phi, running, getBitVector(phi)));
            }
            running = bdd.and(running, computeEdgeCondition(loop.getLatch(), loop.getHeader()));
        }
        return running == BddManager.FALSE && !bdd.isExhausted();
    }

    int[] getBitVector(Value value) {
        return value instanceof Constant constant
                ? BitBlaster.encodeConstant(constant)
                : requireNonNull(bitVectors.get(value));
    }

    private boolean executeBlock(BasicBlock block) {
        boolean isHeader = block == loop.getHeader();
        pathConditions.put(
                block,
                isHeader
                        ? BddManager.TRUE
                        : block.predecessors().stream()
                                .mapToInt(from -> computeEdgeCondition(from, block))
                                .reduce(BddManager.FALSE, bdd::or));
        for (Instruction instruction : block) {
            if (instruction instanceof Phi phi) {
                bitVectors.put(
                        phi,
                        isHeader ? getBitVector(phi) : evaluatePhi(phi, BddManager.TRUE, getBitVector(phi.operand(0))));
            } else if (!(instruction instanceof Terminator)) {
                int[] bitVector = bitBlaster.encodeInstruction(
                        instruction,
                        instruction.operands().stream().map(this::getBitVector).toList());
                if (bitVector == null || bdd.isExhausted()) {
                    return false;
                }
                bitVectors.put(instruction, bitVector);
            }
        }
        return true;
    }

    private int[] evaluatePhi(Phi phi, int guard, int[] defaultValue) {
        int[] bitVector = defaultValue;
        for (int i = 0; i < phi.operandCount(); i++) {
            bitVector = bitBlaster.selectBits(
                    bdd.and(guard, computeEdgeCondition(phi.source(i), phi.block())),
                    getBitVector(phi.operand(i)),
                    bitVector);
        }
        return bitVector;
    }

    private int computeEdgeCondition(BasicBlock from, BasicBlock to) {
        Terminator branch = from.terminator();
        int condition = branch.is(Op.BRANCH) ? getBitVector(branch.condition())[0] : BddManager.TRUE;
        return bdd.and(
                requireNonNull(pathConditions.get(from)), branch.target(0) == to ? condition : bdd.not(condition));
    }
}
