package sysy.frontend;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.Token;
import sysy.frontend.grammar.SysYLexer;
import sysy.frontend.grammar.SysYParser.BlockContext;
import sysy.frontend.grammar.SysYParser.BlockStatementContext;
import sysy.frontend.grammar.SysYParser.DeclarationContext;
import sysy.frontend.grammar.SysYParser.DefinitionContext;
import sysy.frontend.grammar.SysYParser.ExpressionContext;
import sysy.frontend.grammar.SysYParser.IfStatementContext;
import sysy.frontend.grammar.SysYParser.ItemContext;
import sysy.frontend.grammar.SysYParser.JumpStatementContext;
import sysy.frontend.grammar.SysYParser.NamedContext;
import sysy.frontend.grammar.SysYParser.PrefixedContext;
import sysy.frontend.grammar.SysYParser.ReturnStatementContext;
import sysy.frontend.grammar.SysYParser.SimpleStatementContext;
import sysy.frontend.grammar.SysYParser.StatementContext;
import sysy.frontend.grammar.SysYParser.UnaryContext;
import sysy.frontend.grammar.SysYParser.WhileStatementContext;
import sysy.ir.BasicBlock;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.source.Limits;

/** Lowers the statements of one function. */
final class StatementLowering {
    private record LoopTargets(BasicBlock header, BasicBlock exit) {}

    private final LoweringContext context;
    private final IrEmitter emitter;
    private final ExpressionLowering expressions;
    private final DeclarationLowering declarations;
    private final Deque<LoopTargets> loops = new ArrayDeque<>();

    StatementLowering(LoweringContext context) {
        this.context = context;
        emitter = context.emitter();
        expressions = new ExpressionLowering(context);
        declarations = new DeclarationLowering(context, expressions);
    }

    /** Lowers the declarations and statements of {@code block} in the current scope. */
    void lowerBlockItems(BlockContext block) {
        for (ItemContext item : block.item()) {
            if (item.getChild(0) instanceof DeclarationContext declaration) {
                Type type = DeclarationLowering.getElementType(declaration.type);
                for (DefinitionContext definition : declaration.definition()) {
                    declarations.lowerDefinition(
                            definition.start, type, definition.variable(), declaration.constant != null, false);
                }
            } else {
                lowerStatement(item.statement());
            }
        }
    }

    private void lowerStatement(StatementContext statement) {
        emitter.setLine(statement.start.getLine());
        switch (statement) {
            case SimpleStatementContext simple -> lowerSimpleStatement(simple.expression());
            case BlockStatementContext block -> {
                context.symbolTable().enterScope();
                lowerBlockItems(block.block());
                context.symbolTable().exitScope();
            }
            case IfStatementContext conditional -> lowerIf(conditional);
            case WhileStatementContext loop -> lowerWhile(loop);
            default -> {
                if (statement instanceof JumpStatementContext jump) {
                    lowerBreakOrContinue(jump.keyword);
                } else {
                    lowerReturn((ReturnStatementContext) statement);
                }
                emitter.setInsertionBlock(emitter.newBlock("unreachable"));
            }
        }
    }

    private void lowerSimpleStatement(List<ExpressionContext> operands) {
        if (operands.size() == 2) {
            expressions.getNameLowering().lowerAssignment(operands.get(0), operands.get(1));
        } else if (operands.size() == 1) {
            UnaryContext operand = ExpressionLowering.findSoleOperand(operands.get(0));
            if (operand instanceof NamedContext named && named.call != null) {
                expressions.getNameLowering().lowerCall(named);
                return;
            }
            // "++i;" parses as two unary operators and would silently do nothing.
            if (operand instanceof PrefixedContext outer && outer.unary() instanceof PrefixedContext inner) {
                String hint = SyntaxErrorHints.findTokenPairHint(outer.operator, inner.operator);
                if (hint != null && inner.unary() instanceof NamedContext) {
                    context.errors().report(outer.operator, hint);
                }
            }
            expressions.lowerExpression(operands.getFirst());
        }
    }

    private void lowerIf(IfStatementContext conditional) {
        List<StatementContext> branches = conditional.statement();
        BasicBlock thenBlock = emitter.newBlock("then");
        BasicBlock elseBlock = emitter.newBlock(branches.size() == 2 ? "else" : "endif");
        BasicBlock end = branches.size() == 2 ? emitter.newBlock("endif") : elseBlock;
        expressions.lowerCondition(conditional.expression(), thenBlock, elseBlock);
        for (int i = 0; i < branches.size(); i++) {
            emitter.setInsertionBlock(i == 0 ? thenBlock : elseBlock);
            lowerStatement(branches.get(i));
            emitter.emitJump(end);
        }
        emitter.setInsertionBlock(end);
    }

    private void lowerWhile(WhileStatementContext loop) {
        if (loops.size() == Limits.LOOP_NESTING) {
            context.errors()
                    .report(loop.start, "loops are nested over the limit of " + Limits.LOOP_NESTING + " levels");
            return;
        }
        BasicBlock header = emitter.newBlock("while");
        BasicBlock body = emitter.newBlock("body");
        BasicBlock exit = emitter.newBlock("done");
        emitter.emitJump(header);
        emitter.setInsertionBlock(header);
        expressions.lowerCondition(loop.expression(), body, exit);
        emitter.setInsertionBlock(body);
        loops.push(new LoopTargets(header, exit));
        lowerStatement(loop.statement());
        loops.pop();
        emitter.setLine(loop.start.getLine());
        emitter.emitJump(header);
        emitter.setInsertionBlock(exit);
    }

    private void lowerBreakOrContinue(Token keyword) {
        LoopTargets loop = loops.peek();
        if (loop == null) {
            context.errors().report(keyword, DiagnosticCollector.quoteToken(keyword) + " is not inside a loop");
        } else {
            emitter.emitJump(keyword.getType() == SysYLexer.BREAK ? loop.exit : loop.header);
        }
    }

    private void lowerReturn(ReturnStatementContext statement) {
        Type type = emitter.getFunction().returnType();
        ExpressionContext result = statement.expression();
        if ((result == null) != (type == Type.VOID)) {
            String message = result == null ? "this function must return a value" : "a void function returns no value";
            context.errors().report(statement.start, message);
        } else if (result == null) {
            emitter.getBuilder().ret();
        } else {
            Value value = expressions.lowerExpression(result, type);
            emitter.getBuilder().ret(value);
        }
    }
}
