package sysy.frontend;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import sysy.frontend.grammar.SysYLexer;
import sysy.frontend.grammar.SysYParser.ExpressionContext;
import sysy.frontend.grammar.SysYParser.LiteralContext;
import sysy.frontend.grammar.SysYParser.NamedContext;
import sysy.ir.Builtin;
import sysy.ir.Callee;
import sysy.ir.Constant;
import sysy.ir.Global;
import sysy.ir.Type;
import sysy.ir.Value;

/** Lowers references to names: variable reads, assignments and function calls. */
final class NameReferenceLowering {
    private final LoweringContext context;
    private final DiagnosticCollector errors;
    private final IrEmitter emitter;
    private final ExpressionLowering expressions;

    NameReferenceLowering(LoweringContext context, ExpressionLowering expressions) {
        this.context = context;
        this.expressions = expressions;
        errors = context.errors();
        emitter = context.emitter();
    }

    Value lowerReference(NamedContext named) {
        if (named.call != null) {
            Value result = lowerCall(named);
            return result.type() == Type.VOID ? reportError(named.start, " returns no value") : result;
        }
        Symbol symbol = context.symbolTable().resolve(named.start);
        if (symbol instanceof Symbol.Variable variable) {
            List<Value> subscripts = lowerSubscripts(named, variable, true);
            if (subscripts == null) {
                return ExpressionLowering.ERROR_VALUE;
            }
            Constant constant = variable.isConstant() ? foldConstantElement(variable, subscripts) : null;
            return constant != null
                    ? constant
                    : emitter.getBuilder().load(variable.type().element(), emitElementAddress(variable, subscripts));
        }
        if (symbol instanceof Symbol.Erroneous) {
            return ExpressionLowering.ERROR_VALUE;
        }
        if (symbol instanceof Symbol.FunctionSymbol) {
            return reportError(named.start, " is a function, not a variable");
        }
        if (named.getChildCount() > 1) {
            return reportError(named.start, " is not an array");
        }
        return symbol instanceof Symbol.ScalarConstant constant
                ? constant.value()
                : Constant.zero(((Symbol.Uninitialized) symbol).type());
    }

    void lowerAssignment(ExpressionContext target, ExpressionContext source) {
        if (!(ExpressionLowering.findSoleOperand(target) instanceof NamedContext named) || named.call != null) {
            errors.report(target.start, "only a variable or an array element can be assigned to");
            return;
        }
        Symbol symbol = context.symbolTable().resolve(named.start);
        if (symbol instanceof Symbol.Variable variable && !variable.isConstant()) {
            List<Value> subscripts = lowerSubscripts(named, variable, true);
            Value value = expressions.lowerExpression(source, variable.type().element());
            if (subscripts != null) {
                emitter.getBuilder().store(value, emitElementAddress(variable, subscripts));
            }
            return;
        }
        if (!(symbol instanceof Symbol.Erroneous)) {
            String kind = symbol instanceof Symbol.FunctionSymbol ? "function" : "constant";
            reportError(named.start, " is a " + kind + " and cannot be assigned to");
        }
        expressions.lowerExpression(source);
    }

    /** Lowers the call {@code named} and returns its result, whose type is void for a void function. */
    Value lowerCall(NamedContext named) {
        Symbol symbol = context.symbolTable().resolve(named.start);
        if (!(symbol instanceof Symbol.FunctionSymbol function)) {
            return symbol instanceof Symbol.Erroneous
                    ? ExpressionLowering.ERROR_VALUE
                    : reportError(named.start, " is not a function");
        }
        Callee callee = function.callee();
        List<ExpressionContext> argumentNodes = named.expression();
        if (callee == Builtin.PUTF) {
            return lowerPutfCall(named.start, argumentNodes);
        }
        boolean takesLine = callee == Builtin.STARTTIME || callee == Builtin.STOPTIME;
        int parameterCount = takesLine ? 0 : function.parameters().size();
        if (argumentNodes.size() != parameterCount) {
            return reportError(
                    named.start,
                    " takes " + parameterCount + " argument" + (parameterCount == 1 ? "" : "s") + ", not "
                            + argumentNodes.size());
        }
        List<Value> arguments = new ArrayList<>();
        for (int i = 0; i < parameterCount; i++) {
            SysYType parameterType = function.parameters().get(i);
            arguments.add(
                    parameterType.isArray()
                            ? lowerArrayArgument(argumentNodes.get(i), parameterType, callee instanceof Builtin)
                            : expressions.lowerExpression(argumentNodes.get(i), parameterType.element()));
        }
        return emitter.getBuilder()
                .call(callee, takesLine ? List.of(Constant.ofInt(named.start.getLine())) : arguments);
    }

    private Value lowerPutfCall(Token name, List<ExpressionContext> argumentNodes) {
        if (argumentNodes.isEmpty() || findStringLiteral(argumentNodes.getFirst()) == null) {
            return reportError(name, " takes a string as its first argument");
        }
        List<Value> arguments = new ArrayList<>();
        for (ExpressionContext argument : argumentNodes) {
            Token string = findStringLiteral(argument);
            Value value = string != null
                    ? context.globalAllocator().internString(LiteralParser.parseString(string, errors))
                    : expressions.lowerExpression(argument);
            arguments.add(value.type() == Type.I1 ? emitter.emitConversion(value, Type.I32) : value);
        }
        return emitter.getBuilder().call(Builtin.PUTF, arguments);
    }

    private static @Nullable Token findStringLiteral(ExpressionContext expression) {
        return ExpressionLowering.findSoleOperand(expression) instanceof LiteralContext literal
                        && literal.token.getType() == SysYLexer.STRING
                ? literal.token
                : null;
    }

    /**
     * Returns the address of the array {@code argument}, after checking its type against {@code expectedType}.
     *
     * @param allowsAnyRank whether only the element types must match, as for the runtime library, which treats an array
     *     of any rank as flat
     */
    private Value lowerArrayArgument(ExpressionContext argument, SysYType expectedType, boolean allowsAnyRank) {
        String actualDescription = "a scalar";
        if (ExpressionLowering.findSoleOperand(argument) instanceof NamedContext named && named.call == null) {
            Symbol symbol = context.symbolTable().resolve(named.start);
            if (symbol instanceof Symbol.Erroneous) {
                return ExpressionLowering.ERROR_VALUE;
            }
            if (symbol instanceof Symbol.Variable variable) {
                List<Value> subscripts = lowerSubscripts(named, variable, false);
                if (subscripts == null) {
                    return ExpressionLowering.ERROR_VALUE;
                }
                SysYType actualType = variable.type().dropDimensions(subscripts.size());
                if (actualType.isArray()
                        && actualType.element() == expectedType.element()
                        && (allowsAnyRank || actualType.dropDimensions(1).equals(expectedType.dropDimensions(1)))) {
                    return emitElementAddress(variable, subscripts);
                }
                actualDescription = actualType.formatAsParameter();
            }
        }
        errors.report(
                argument.start,
                "this argument must be " + expectedType.formatAsParameter() + ", not " + actualDescription);
        return ExpressionLowering.ERROR_VALUE;
    }

    /**
     * Returns the subscripts of {@code named} as {@code i32} values, or null after reporting that their count is
     * invalid.
     *
     * @param requiresScalar whether every dimension of {@code variable} must have a subscript
     */
    private @Nullable List<Value> lowerSubscripts(
            NamedContext named, Symbol.Variable variable, boolean requiresScalar) {
        List<ExpressionContext> subscriptNodes = named.expression();
        int rank = variable.type().dimensions().size();
        if (subscriptNodes.size() > rank || (requiresScalar && subscriptNodes.size() < rank)) {
            String rankMessage =
                    " needs " + rank + " subscript" + (rank == 1 ? "" : "s") + ", not " + subscriptNodes.size();
            reportError(named.start, rank == 0 ? " is not an array" : rankMessage);
            return null;
        }
        List<Value> subscripts = new ArrayList<>(subscriptNodes.size());
        for (ExpressionContext subscript : subscriptNodes) {
            Value value = expressions.lowerExpression(subscript);
            if (value.type().isFloat()) {
                errors.report(subscript.start, "a subscript must be an int, not a float");
            }
            subscripts.add(emitter.emitConversion(value, Type.I32));
        }
        return subscripts;
    }

    private Value emitElementAddress(Symbol.Variable variable, List<Value> subscripts) {
        long[] lengths = variable.type().computeSubarrayLengths();
        Value address = variable.address();
        for (int i = 0; i < subscripts.size(); i++) {
            address = emitter.getBuilder().address(address, subscripts.get(i), lengths[i + 1] * Type.WORD_BYTES);
        }
        return address;
    }

    private static @Nullable Constant foldConstantElement(Symbol.Variable variable, List<Value> subscripts) {
        long[] lengths = variable.type().computeSubarrayLengths();
        long index = 0;
        for (int i = 0; i < subscripts.size(); i++) {
            if (!(subscripts.get(i) instanceof Constant subscript)) {
                return null;
            }
            index += subscript.value() * lengths[i + 1];
        }
        return index >= 0 && index < lengths[0] ? ((Global) variable.address()).initialValue(index) : null;
    }

    private Value reportError(Token name, String messageSuffix) {
        errors.report(name, DiagnosticCollector.quoteToken(name) + messageSuffix);
        return ExpressionLowering.ERROR_VALUE;
    }
}
