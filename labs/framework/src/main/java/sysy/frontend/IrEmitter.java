package sysy.frontend;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sysy.ir.Alloca;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Folding;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * Emits the IR of one function, with constant folding and SysY's implicit conversions. Unreachable code is still
 * emitted, so that it is type-checked, but it gets no CFG edges and {@link #finishFunction} removes it.
 */
final class IrEmitter {
    private final Function function;
    private final List<BasicBlock> reachableBlocks = new ArrayList<>();
    private final Terminator endOfAllocas;
    private Builder builder;
    private boolean isReachable = true;
    private int line;
    private long frameBytes;

    IrEmitter(Function function, int line) {
        this.function = function;
        this.line = line;
        BasicBlock entry = function.addBlock("entry");
        BasicBlock body = function.addBlock("start");
        endOfAllocas = Builder.appendingTo(entry, line).jump(body);
        builder = Builder.appendingTo(body, line);
        reachableBlocks.addAll(List.of(entry, body));
    }

    Function getFunction() {
        return function;
    }

    Builder getBuilder() {
        return builder;
    }

    void setLine(int line) {
        this.line = line;
        builder.setLine(line);
    }

    Alloca emitAlloca(SysYType type) {
        Alloca alloca = Builder.before(endOfAllocas).alloca(type.element(), type.getElementCount());
        alloca.setLine(line);
        frameBytes += alloca.bytes();
        return alloca;
    }

    long getFrameBytes() {
        return frameBytes;
    }

    BasicBlock newBlock(String role) {
        return function.addBlock(role);
    }

    /** Sets the insertion point to the end of {@code block}, whose incoming forward edges must all exist. */
    void setInsertionBlock(BasicBlock block) {
        builder = Builder.appendingTo(block, line);
        isReachable = !block.predecessors().isEmpty();
        if (isReachable) {
            reachableBlocks.add(block);
        }
    }

    void emitJump(BasicBlock target) {
        if (isReachable) {
            builder.jump(target);
        }
    }

    void emitBranch(Value condition, BasicBlock ifTrue, BasicBlock ifFalse) {
        Value predicate = emitConversion(condition, Type.I1);
        if (predicate instanceof Constant constant) {
            emitJump(constant.isZero() ? ifFalse : ifTrue);
        } else if (isReachable) {
            builder.branch(predicate, ifTrue, ifFalse);
        }
    }

    /** Emits the implicit return, of zero unless the function is void, and removes the unreachable blocks. */
    void finishFunction() {
        if (function.returnType() == Type.VOID) {
            builder.ret();
        } else {
            builder.ret(Constant.zero(function.returnType()));
        }
        Set<BasicBlock> retained = new HashSet<>(reachableBlocks);
        for (BasicBlock block : function.blocks()) {
            if (!retained.contains(block)) {
                for (Instruction instruction : block) {
                    instruction.erase();
                }
            }
        }
        function.setBlocks(reachableBlocks);
    }

    /** Converts between {@code i1}, {@code i32} and {@code float}, as C does. */
    Value emitConversion(Value value, Type type) {
        if (value.type() == type) {
            return value;
        }
        if (type == Type.I1) {
            return emitCompare(Condition.NE, value, Constant.zero(value.type()));
        }
        if (type == Type.FLOAT) {
            return emitUnary(Op.SITOFP, type, emitConversion(value, Type.I32));
        }
        return emitUnary(value.type() == Type.I1 ? Op.ZEXT : Op.FPTOSI, type, value);
    }

    Value emitUnary(Op op, Type type, Value operand) {
        return operand instanceof Constant constant
                ? Folding.unary(op, type, constant)
                : builder.emit(op, type, operand);
    }

    Value emitBinary(Op op, Value left, Value right) {
        return left instanceof Constant a && right instanceof Constant b
                ? Folding.binary(op, a, b)
                : builder.binary(op, left, right);
    }

    Value emitCompare(Condition condition, Value left, Value right) {
        return left instanceof Constant a && right instanceof Constant b
                ? Constant.ofBoolean(Folding.compare(condition, a, b))
                : builder.compare(condition, left, right);
    }
}
