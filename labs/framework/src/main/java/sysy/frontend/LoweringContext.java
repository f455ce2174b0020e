package sysy.frontend;

/** The shared state for lowering one function, or the top-level declarations. */
record LoweringContext(
        DiagnosticCollector errors, SymbolTable symbolTable, GlobalAllocator globalAllocator, IrEmitter emitter) {}
