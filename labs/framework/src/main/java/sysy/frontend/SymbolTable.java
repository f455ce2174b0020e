package sysy.frontend;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import sysy.ir.Builtin;
import sysy.ir.Type;

/** A scoped symbol table. A lookup takes constant time, independent of the nesting depth. */
final class SymbolTable {
    private record Binding(
            Symbol symbol, int depth, int line, @Nullable Binding shadowed) {}

    private final DiagnosticCollector errors;
    private final Map<String, Binding> bindings = new HashMap<>();
    private final Map<String, Integer> topLevelLines = new HashMap<>();
    private final Deque<List<String>> scopes = new ArrayDeque<>();

    /** Declares the runtime library outside the global scope, so that a program may shadow its names. */
    SymbolTable(DiagnosticCollector errors) {
        this.errors = errors;
        for (Builtin builtin : Builtin.values()) {
            if (builtin.isObservable()) {
                bindings.put(
                        builtin.symbol().replace("_sysy_", ""), new Binding(createBuiltinSymbol(builtin), 0, 0, null));
            }
        }
        enterScope();
    }

    /** Records the line of the top-level {@code name}, for the diagnostic of a use before its declaration. */
    void recordTopLevelName(Token name) {
        topLevelLines.putIfAbsent(name.getText(), name.getLine());
    }

    void enterScope() {
        scopes.push(new ArrayList<>());
    }

    void exitScope() {
        for (String name : scopes.pop()) {
            Binding shadowed = requireNonNull(bindings.remove(name)).shadowed;
            if (shadowed != null) {
                bindings.put(name, shadowed);
            }
        }
    }

    void declare(Token name, Symbol symbol) {
        Binding previous = bindings.get(name.getText());
        if (previous == null || previous.depth != scopes.size()) {
            scopes.element().add(name.getText());
            bindings.put(name.getText(), new Binding(symbol, scopes.size(), name.getLine(), previous));
            return;
        }
        if (!(previous.symbol instanceof Symbol.Erroneous)) {
            errors.report(name, DiagnosticCollector.quoteToken(name) + " is already declared on line " + previous.line);
        }
        updateBinding(name, symbol);
    }

    /** Rebinds {@code name}, which has just been declared, to {@code symbol}. */
    void updateBinding(Token name, Symbol symbol) {
        Binding previous = requireNonNull(bindings.get(name.getText()));
        bindings.put(name.getText(), new Binding(symbol, previous.depth, previous.line, previous.shadowed));
    }

    /** Returns the symbol of {@code name}. An undeclared name is reported only at its first use. */
    Symbol resolve(Token name) {
        Binding binding = bindings.get(name.getText());
        if (binding == null) {
            errors.report(
                    name,
                    DiagnosticCollector.quoteToken(name) + " is not declared" + getUndeclaredNameHint(name.getText()));
            binding = new Binding(new Symbol.Erroneous(), 0, 0, null);
            bindings.put(name.getText(), binding);
        }
        return binding.symbol;
    }

    private String getUndeclaredNameHint(String name) {
        return switch (name) {
            case "printf", "puts", "putchar" -> "; SysY prints with putint, putch, putfloat and putf";
            case "scanf", "getchar" -> "; SysY reads with getint, getch and getfloat";
            case "true", "false" -> "; SysY writes 1 and 0";
            case "sizeof" -> "; SysY has no 'sizeof'";
            default ->
                topLevelLines.containsKey(name)
                        ? " until line " + topLevelLines.get(name) + "; move the definition above its first use"
                        : "";
        };
    }

    private static Symbol createBuiltinSymbol(Builtin builtin) {
        Type element = builtin == Builtin.GETFARRAY || builtin == Builtin.PUTFARRAY ? Type.FLOAT : Type.I32;
        List<SysYType> parameters = new ArrayList<>();
        for (Type type : builtin.parameterTypes()) {
            parameters.add(type == Type.PTR ? new SysYType(element, List.of(0)) : SysYType.ofScalar(type));
        }
        return new Symbol.FunctionSymbol(builtin, parameters);
    }
}
