package sysy.sim.translate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Effect;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.View;
import sysy.mir.Block;
import sysy.mir.Frames;
import sysy.mir.Instr;
import sysy.mir.MirFunction;
import sysy.mir.Notes;
import sysy.mir.Pseudos;
import sysy.mir.Region;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.InvalidCodeException;
import sysy.sim.uop.ProgramImage;
import sysy.sim.uop.RuntimeFunction;

/**
 * Interprocedural control-flow graph. Construction splits the program into nodes, assigns addresses, adds edges and
 * rejects invalid code.
 */
final class InterproceduralCfg {
    private static final Instr NOP = Instr.of(Opcode.NOP);
    private static final int MAX_CODE_BYTES = 1 << 24;

    final List<CfgNode> nodes = new ArrayList<>();
    final Map<String, FunctionInfo> functions = new LinkedHashMap<>();

    private final ProgramImage image;
    private long address = ProgramImage.TEXT;

    InterproceduralCfg(ProgramImage image) {
        this.image = image;
        for (MirFunction function : image.functions()) {
            if (function.blocks().isEmpty()) {
                throw new InvalidCodeException(function.name() + " has no blocks", null);
            }
            functions.put(function.name(), new FunctionInfo(function));
        }
        functions.values().forEach(this::buildFunctionCfg);
        for (CfgNode node : nodes) {
            if (node.exit == CfgNode.Exit.CALL || node.exit == CfgNode.Exit.TAIL_CALL) {
                FunctionInfo callee = getFunction(node.getLastLocation().instr().callee(), node.getLastLocation());
                node.target = callee.getEntry();
                callee.callers.add(node);
            }
        }
    }

    FunctionInfo getFunction(String name, @Nullable InstrLocation site) {
        FunctionInfo functionInfo = functions.get(name);
        if (functionInfo == null) {
            throw new InvalidCodeException("there is no function called " + name, site);
        }
        return functionInfo;
    }

    /** The runtime function that this instruction calls or tail-calls, if it does. */
    Optional<RuntimeFunction> findRuntimeCallee(Instr instr) {
        return (instr.isCall() || instr.opcode() == Opcode.TAIL_CALL) && !functions.containsKey(instr.callee())
                ? RuntimeFunction.findBySymbol(instr.callee())
                : Optional.empty();
    }

    /**
     * Returns the registers that are undefined after {@code call}. In assembly, a local callee clobbers only the
     * registers that it writes.
     */
    PhysRegs getClobberedRegisters(Instr call) {
        PhysRegs clobbered = call.clobbers().plus(Abi.LINK).minus(PhysReg.SP);
        Optional<RuntimeFunction> runtimeFunction = findRuntimeCallee(call);
        if (runtimeFunction.isPresent()) {
            return clobbered.union(Abi.CALLER_SAVED).minus(runtimeFunction.get().result());
        }
        for (RegOperand result : call.linkage().outputs()) {
            clobbered = result.reg() instanceof PhysReg physical ? clobbered.minus(physical) : clobbered;
        }
        return clobbered;
    }

    private void buildFunctionCfg(FunctionInfo functionInfo) {
        MirFunction function = functionInfo.function;
        address = image.isAssembly()
                ? image.symbols().getOrDefault(function.name(), address)
                : Frames.alignUp(address, function.entry().alignment());
        CfgNode node = createNode(functionInfo, function.entry(), 0);
        addSaves(node, Opcode.STR, node.first);
        Map<String, CfgNode> labels = new HashMap<>();
        for (Block block : function.blocks()) {
            // The cold part of a function lies elsewhere.
            address = image.isAssembly()
                    ? image.symbols().getOrDefault(block.label().name(), address)
                    : address;
            while (address % block.alignment() != 0 && !block.equals(function.entry())) {
                if (node.exit == CfgNode.Exit.BRANCH) {
                    node = createNextNode(
                            node, node.first.block(), node.getLastLocation().position() + 1);
                }
                if (node.exit == CfgNode.Exit.FALL) {
                    appendInstruction(
                            node,
                            new InstrLocation(
                                    function,
                                    node.first.block(),
                                    node.getLastLocation().position(),
                                    NOP,
                                    true));
                } else {
                    address += 4;
                }
            }
            node = createNextNode(node, block, 0);
            labels.put(block.label().name(), node);
            node = splitBlock(node, block);
        }
        if (node.exit == CfgNode.Exit.BRANCH) {
            node = createNextNode(
                    node, node.first.block(), node.getLastLocation().position() + 1);
        }
        node.exit = node.exit == CfgNode.Exit.FALL ? CfgNode.Exit.END : node.exit;
        resolveBranchTargets(functionInfo, labels);
    }

    private CfgNode splitBlock(CfgNode start, Block block) {
        CfgNode node = start;
        List<Instr> instructions = block.instructions();
        for (int position = 0; position < instructions.size(); position++) {
            InstrLocation site =
                    new InstrLocation(node.owner.function, block, position, instructions.get(position), false);
            validateInstruction(site, node.owner);
            node = node.exit == CfgNode.Exit.FALL ? node : createNextNode(node, block, position);
            node.exit = classifyExit(site.instr());
            if (node.exit == CfgNode.Exit.RETURN || node.exit == CfgNode.Exit.TAIL_CALL) {
                addSaves(node, Opcode.LDR, site);
            }
            appendInstruction(node, site);
            if (node.exit == CfgNode.Exit.CALL) {
                node = createNextNode(node, block, position + 1);
                node.precedingCall = site;
            }
        }
        return node;
    }

    private CfgNode.Exit classifyExit(Instr instr) {
        return switch (instr.opcode()) {
            case BL -> findRuntimeCallee(instr).isPresent() ? CfgNode.Exit.FALL : CfgNode.Exit.CALL;
            case TAIL_CALL -> findRuntimeCallee(instr).isPresent() ? CfgNode.Exit.RETURN : CfgNode.Exit.TAIL_CALL;
            case RET -> CfgNode.Exit.RETURN;
            case B -> CfgNode.Exit.JUMP;
            case BR -> CfgNode.Exit.INDIRECT;
            case BRK -> CfgNode.Exit.TRAP;
            default -> instr.has(Effect.BRANCHES) ? CfgNode.Exit.BRANCH : CfgNode.Exit.FALL;
        };
    }

    private static void validateInstruction(InstrLocation site, FunctionInfo functionInfo) {
        Instr instr = site.instr();
        Optional<String> problem = instr.opcode().problemWith(instr.operands());
        if (problem.isPresent()) {
            throw new InvalidCodeException(problem.get(), site);
        }
        StackSlot slot = instr.slot();
        if (slot != null && !functionInfo.hasSlot(slot)) {
            String reason = functionInfo.isFramed() ? " is still named after frame lowering" : " is not declared";
            throw new InvalidCodeException(slot + reason, site);
        }
    }

    private void resolveBranchTargets(FunctionInfo functionInfo, Map<String, CfgNode> labels) {
        for (CfgNode node : functionInfo.nodes) {
            if (node.exit == CfgNode.Exit.JUMP || node.exit == CfgNode.Exit.BRANCH) {
                String label = node.getLastLocation().instr().target().name();
                CfgNode target = labels.get(label);
                if (target == null) {
                    throw new InvalidCodeException(
                            functionInfo.function + " has no label " + label, node.getLastLocation());
                }
                node.target = target;
                target.predecessors.add(node);
            }
        }
    }

    private void addSaves(CfgNode node, Opcode opcode, InstrLocation at) {
        for (PhysReg reg : node.owner.saved) {
            RegOperand operand = reg.as(reg.regClass() == RegClass.INT ? View.X : View.D);
            Instr instr = Instr.of(opcode, operand, Address.of(RegOperand.SP))
                    .withNotes(Notes.NONE
                            .withRegion(Region.STACK)
                            .withLine(at.instr().notes().line()));
            appendInstruction(node, new InstrLocation(at.function(), at.block(), at.position(), instr, true));
        }
    }

    private void appendInstruction(CfgNode node, InstrLocation site) {
        node.locations.add(site);
        address += 4L * Pseudos.length(site.instr());
        if (address - ProgramImage.TEXT > MAX_CODE_BYTES) {
            throw new InvalidCodeException("the code is larger than 16 MB", null);
        }
    }

    /**
     * Creates the layout successor of {@code previous}, with an edge if control can fall through or return to it.
     */
    private CfgNode createNextNode(CfgNode previous, Block block, int position) {
        CfgNode node = createNode(previous.owner, block, position);
        if (previous.exit == CfgNode.Exit.FALL
                || previous.exit == CfgNode.Exit.BRANCH
                || previous.exit == CfgNode.Exit.CALL) {
            previous.next = node;
            node.predecessors.add(previous);
        }
        return node;
    }

    private CfgNode createNode(FunctionInfo functionInfo, Block block, int position) {
        List<Instr> instructions = block.instructions();
        Instr nearest = instructions.isEmpty() ? NOP : instructions.get(Math.min(position, instructions.size() - 1));
        InstrLocation first = new InstrLocation(functionInfo.function, block, position, nearest, true);
        CfgNode node = new CfgNode(nodes.size(), functionInfo, first, address);
        nodes.add(node);
        functionInfo.nodes.add(node);
        return node;
    }
}
