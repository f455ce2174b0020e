package sysy.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sysy.aarch64.PhysRegs;
import sysy.bench.Measurement.Column;
import sysy.pipeline.Options;
import sysy.sim.RunOptions;
import sysy.testcase.TestCase;
import sysy.util.TextFormat;
import sysy.util.ThreadPool;

/** Benchmarks sysyc on a set of test cases, and compares it with external compilers or with passes disabled. */
public final class BenchmarkRunner {
    /** A ratio is omitted if both dynamic counts are below this, since it says nothing about code quality. */
    private static final long MIN_SIGNIFICANT_COUNT = 10_000;

    /** The geometric mean clamps each ratio between this value and its reciprocal, so that no outlier dominates. */
    private static final double MAX_RATIO = 10;

    private final List<TestCase> cases;
    private final RunOptions runOptions;
    private final ThreadPool pool;
    private final List<Column> columns;
    private final List<String> failures = new ArrayList<>();
    private final Options options;
    private final List<Optional<Measurement>> sysycMeasurements;

    /** Compiles and measures {@code cases} with sysyc, which is the baseline of every table. */
    public BenchmarkRunner(List<TestCase> cases, Options options, RunOptions runOptions, ThreadPool pool) {
        this.cases = cases;
        this.options = options;
        this.runOptions = runOptions;
        this.pool = pool;
        this.columns = Arrays.stream(Column.values())
                .filter(column -> column != Column.CYCLES || runOptions.cpu().isPresent())
                .toList();
        this.sysycMeasurements = measure("sysyc", testCase -> TestRunner.compile(testCase.readSource(), options));
    }

    /** Returns one message, with the cause, for each measurement that failed and is missing from a table. */
    public List<String> getFailures() {
        return failures;
    }

    /** Returns a table of sysyc's measurements for each program, and their geometric mean. */
    public String formatMeasurements() {
        List<List<String>> rows = new ArrayList<>(List.of(createRow("program", TextFormat::toKeyword)));
        for (int i = 0; i < cases.size(); i++) {
            String name = cases.get(i).getName();
            sysycMeasurements
                    .get(i)
                    .ifPresent(measurement -> rows.add(
                            createRow(name, column -> TextFormat.format("%,d", column.getValue(measurement)))));
        }
        rows.add(createRow(
                "geometric mean",
                column -> formatGeometricMean(
                        "%,.0f",
                        sysycMeasurements.stream()
                                .flatMap(Optional::stream)
                                .map(measurement -> (double) Math.max(1, column.getValue(measurement)))
                                .toList())));
        return TextFormat.formatTable(rows, 1);
    }

    /** Returns a table of sysyc's measurements divided by those of an external compiler at {@code level}. */
    public String compareWith(ExternalCompiler compiler, int level, PhysRegs reserved) {
        List<Optional<Measurement>> externalMeasurements =
                measure(compiler.toString(), testCase -> compiler.compile(testCase, options, level, reserved));
        List<List<String>> rows =
                new ArrayList<>(List.of(createRow("sysyc / " + compiler + " -O" + level, TextFormat::toKeyword)));
        for (int i = 0; i < cases.size(); i++) {
            int index = i;
            rows.add(createRow(
                    cases.get(i).getName(),
                    column -> computeRatio(column, sysycMeasurements.get(index), externalMeasurements.get(index))
                            .map(value -> TextFormat.format("%.3f", value))
                            .orElse("-")));
        }
        rows.add(createRow(
                "geometric mean", column -> formatMeanRatio(column, sysycMeasurements, externalMeasurements)));
        rows.add(createRow(
                "highest",
                column -> computeRatios(column, sysycMeasurements, externalMeasurements).stream()
                        .max(Comparator.naturalOrder())
                        .map(value -> TextFormat.format("%.3f", value))
                        .orElse("-")));
        return TextFormat.formatTable(rows, 1);
    }

    /**
     * Runs an ablation study, and returns a table of the measurements without each pass group divided by those with
     * it. Compile time is omitted, since JVM warm-up favors later runs.
     */
    public String runAblation(Map<String, Options> optionsByGroup) {
        List<Column> visibleColumns =
                columns.stream().filter(column -> column != Column.COMPILE_MS).toList();
        List<List<String>> rows =
                new ArrayList<>(List.of(createRow(visibleColumns, "without / with", TextFormat::toKeyword)));
        optionsByGroup.forEach((name, ablatedOptions) -> {
            List<Optional<Measurement>> ablatedMeasurements =
                    measure("without " + name, testCase -> TestRunner.compile(testCase.readSource(), ablatedOptions));
            rows.add(createRow(
                    visibleColumns, name, column -> formatMeanRatio(column, ablatedMeasurements, sysycMeasurements)));
            rows.add(createRow(
                    visibleColumns,
                    "  lowest",
                    column -> computeRatios(column, ablatedMeasurements, sysycMeasurements).stream()
                            .min(Comparator.naturalOrder())
                            .map(value -> TextFormat.format("%.3f", value))
                            .orElse("-")));
        });
        return TextFormat.formatTable(rows, 1);
    }

    private List<Optional<Measurement>> measure(String compilerName, Function<TestCase, String> compiler) {
        Map<TestCase, String> problems = new ConcurrentHashMap<>();
        List<Optional<Measurement>> results = pool.map(cases, testCase -> {
            try {
                return Optional.of(Measurement.of(() -> compiler.apply(testCase), testCase, runOptions));
            } catch (RuntimeException e) {
                problems.put(testCase, TestRunner.describeFailure(e));
                return Optional.empty();
            }
        });
        cases.stream()
                .filter(problems::containsKey)
                .forEach(failedCase ->
                        failures.add(failedCase.getFile() + " (" + compilerName + "): " + problems.get(failedCase)));
        return results;
    }

    private List<String> createRow(String title, Function<Column, String> formatCell) {
        return createRow(columns, title, formatCell);
    }

    private static List<String> createRow(
            List<Column> visibleColumns, String title, Function<Column, String> formatCell) {
        return Stream.concat(Stream.of(title), visibleColumns.stream().map(formatCell))
                .toList();
    }

    private static String formatMeanRatio(
            Column column, List<Optional<Measurement>> numerators, List<Optional<Measurement>> denominators) {
        return formatGeometricMean(
                "%.3f",
                computeRatios(column, numerators, denominators).stream()
                        .map(value -> Math.clamp(value, 1 / MAX_RATIO, MAX_RATIO))
                        .toList());
    }

    private static List<Double> computeRatios(
            Column column, List<Optional<Measurement>> numerators, List<Optional<Measurement>> denominators) {
        return IntStream.range(0, numerators.size())
                .boxed()
                .flatMap(i -> computeRatio(column, numerators.get(i), denominators.get(i)).stream())
                .toList();
    }

    private static Optional<Double> computeRatio(
            Column column, Optional<Measurement> numerator, Optional<Measurement> denominator) {
        if (numerator.isEmpty() || denominator.isEmpty()) {
            return Optional.empty();
        }
        long numeratorValue = Math.max(1, column.getValue(numerator.get()));
        long denominatorValue = Math.max(1, column.getValue(denominator.get()));
        return column.isDynamic() && Math.max(numeratorValue, denominatorValue) < MIN_SIGNIFICANT_COUNT
                ? Optional.empty()
                : Optional.of((double) numeratorValue / denominatorValue);
    }

    private static String formatGeometricMean(String pattern, List<Double> values) {
        OptionalDouble mean = values.stream().mapToDouble(Math::log).average();
        return mean.isEmpty() ? "-" : TextFormat.format(pattern, Math.exp(mean.getAsDouble()));
    }
}
