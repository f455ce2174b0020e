package sysy.postlink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import sysy.mir.MirFunction;
import sysy.mir.MirModule;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.profile.FunctionProfile;
import sysy.profile.Profile;
import sysy.source.InputException;
import sysy.source.Source;
import sysy.task.Task;

/**
 * Post-link optimization of one assembly file, after Panchenko and others, "BOLT: A Practical Binary
 * Optimizer for Data Centers and Beyond", 2019. Each function that is safe to rewrite goes through the
 * compiler's block placement and branch relaxation. These functions are emitted contiguously, in their new
 * order, at the position of the first. All other lines are unchanged.
 */
public final class PostLinkOptimizer {
    /** Replaces a function's label prefix and its own name while bodies are compared. */
    private static final String SELF_PLACEHOLDER = "\0";

    private final Source source;
    private final Pipeline pipeline;
    private final Consumer<String> report;
    private final List<CfgOnlyMir> rewrittenFunctions = new ArrayList<>();
    private final List<FunctionProfile> functionProfiles = new ArrayList<>();
    private final Set<Integer> replacedLines = new TreeSet<>();

    /** @param report receives warnings, the skipped functions, and the statistics */
    public PostLinkOptimizer(Source source, Options options, Consumer<String> report) {
        this.source = source;
        // The checkers would treat the placeholder instructions as real code.
        this.pipeline = new Pipeline(options.withVerifyEach(false));
        this.report = report;
    }

    /** Returns the optimized assembly. Throws {@link InputException} if the file contains no function. */
    public String rewrite(Optional<Profile> profile) {
        List<AssemblyFunction> functions = AssemblyFunction.of(source);
        if (functions.isEmpty()) {
            throw new InputException(source, 1, 1, "there is no function of AArch64 assembly in this file");
        }
        List<CfgOnlyMir> originals = new ArrayList<>();
        for (AssemblyFunction function : functions) {
            Optional<FunctionProfile> functionProfile = profile.flatMap(programProfile -> programProfile.find(
                    function.name(),
                    function.computeChecksum(),
                    function.getBranchLines().size(),
                    message -> report.accept("warning: " + message)));
            functionProfile.ifPresent(functionProfiles::add);
            if (function.skipReason().isPresent()) {
                report.accept("left " + function.name() + " as it is: "
                        + function.skipReason().get());
            } else {
                List<FunctionProfile.Branch> branches =
                        functionProfile.map(FunctionProfile::branches).orElse(List.of());
                originals.add(new CfgOnlyMir(function.name(), function.code(), branches));
                rewrittenFunctions.add(
                        new CfgOnlyMir(function.name(), FrameOptimizer.optimizeFrame(function.code()), branches));
                replacedLines.addAll(function.lines());
            }
        }
        rewrittenFunctions.forEach(mir -> SingleBlockLoopUnroller.run(mir.getFunction()));
        MirModule module = new MirModule(
                "",
                List.of(),
                rewrittenFunctions.stream().map(CfgOnlyMir::getFunction).toList());
        List<MirFunction> order = pipeline.runOnly(Pipeline.LAST, pipeline.runOnly(Task.LAYOUT.toString(), module))
                .functions();
        Map<String, String> foldedInto = findIdenticalFunctions();
        report.accept(String.format(
                Locale.ROOT,
                "rewrote %d of %d functions and folded %d; instructions %d -> %d; %s taken branches %.0f -> %.0f",
                rewrittenFunctions.size(),
                functions.size(),
                foldedInto.size(),
                countInstructions(originals, Map.of()),
                countInstructions(rewrittenFunctions, foldedInto),
                functionProfiles.isEmpty() ? "predicted" : "estimated",
                estimateTakenBranches(originals),
                estimateTakenBranches(rewrittenFunctions)));
        Map<MirFunction, CfgOnlyMir> owners =
                rewrittenFunctions.stream().collect(Collectors.toMap(CfgOnlyMir::getFunction, mir -> mir));
        return spliceIntoSource(printFunctions(order.stream().map(owners::get).toList(), foldedInto));
    }

    /** Identical code folding: maps the name of each duplicate function to that of the first identical one. */
    private Map<String, String> findIdenticalFunctions() {
        Map<String, String> byBody = new HashMap<>();
        Map<String, String> foldedInto = new HashMap<>();
        for (CfgOnlyMir mir : rewrittenFunctions) {
            String name = mir.getFunction().name();
            UnaryOperator<String> calleeMapper =
                    callee -> callee.equals(name) ? SELF_PLACEHOLDER : foldedInto.getOrDefault(callee, callee);
            String body =
                    mir.print(false, SELF_PLACEHOLDER, calleeMapper) + mir.print(true, SELF_PLACEHOLDER, calleeMapper);
            String first = byBody.putIfAbsent(body, name);
            if (first != null) {
                foldedInto.put(name, first);
            }
        }
        return foldedInto;
    }

    /** A folded function keeps its symbol as a thunk, for callers that were skipped or are in another file. */
    private String printFunctions(List<CfgOnlyMir> order, Map<String, String> foldedInto) {
        String prefix = ".LR";
        while (source.text().contains(prefix)) {
            prefix += "R";
        }
        UnaryOperator<String> calleeMapper = callee -> foldedInto.getOrDefault(callee, callee);
        StringBuilder hot = new StringBuilder("\t.p2align 2\n");
        StringBuilder cold = new StringBuilder();
        for (int i = 0; i < order.size(); i++) {
            String name = order.get(i).getFunction().name();
            if (foldedInto.containsKey(name)) {
                cold.append(printSymbol(name, "\tb " + foldedInto.get(name) + "\n"));
            } else {
                hot.append(printSymbol(name, order.get(i).print(false, prefix + i + "_", calleeMapper)));
                cold.append(printSymbol(
                        name + MirFunction.COLD_SUFFIX, order.get(i).print(true, prefix + i + "_", calleeMapper)));
            }
        }
        return hot.append(cold).toString();
    }

    private static String printSymbol(String name, String body) {
        return body.isEmpty() ? "" : name + ":\n" + body + "\t.size " + name + ", .-" + name + "\n";
    }

    private String spliceIntoSource(String functions) {
        StringBuilder text = new StringBuilder();
        String pending = functions;
        int lineNumber = 0;
        for (String line : source.text().lines().toList()) {
            if (replacedLines.contains(++lineNumber)) {
                text.append(pending);
                pending = "";
            } else {
                text.append(line).append('\n');
            }
        }
        return text.toString();
    }

    private static int countInstructions(List<CfgOnlyMir> functions, Map<String, String> foldedInto) {
        return functions.stream()
                .mapToInt(mir -> foldedInto.containsKey(mir.getFunction().name()) ? 1 : mir.getInstructionCount())
                .sum();
    }

    /** Without a profile, each function counts as called once. */
    private double estimateTakenBranches(List<CfgOnlyMir> functions) {
        Map<String, Long> calls = new HashMap<>(Map.of("main", 1L));
        functionProfiles.forEach(
                caller -> caller.calls().forEach((callee, count) -> calls.merge(callee, count, Long::sum)));
        return functions.stream()
                .mapToDouble(mir -> mir.estimateTakenBranches()
                        * calls.getOrDefault(mir.getFunction().name(), functionProfiles.isEmpty() ? 1L : 0L))
                .sum();
    }
}
