package sysy.grader.cli;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import sysy.aarch64.PhysRegs;
import sysy.driver.CliOption;
import sysy.driver.CliOptionValues;
import sysy.driver.CompilerOptions;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.util.ThreadPool;

/** A subcommand that compiles programs, with the options that {@code sysyc} has for that. */
abstract class CompilerCommand extends Subcommand {
    /** Adds the compilation options of {@code sysyc} to a picocli command. */
    static final class WithCompilerFlags implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            for (CliOption flag : CliOption.getCompilerOptions()) {
                OptionSpec.Builder option = OptionSpec.builder(flag.getNames().toArray(String[]::new))
                        .description(flag.getDescription());
                command.addOption(
                        (flag.takesValue() ? option.type(String.class).paramLabel(flag.getValueLabel()) : option)
                                .build());
            }
            return command;
        }
    }

    abstract int run(Options options, ThreadPool pool);

    @Override
    public Integer call() {
        Options options = new CompilerOptions(collectOptionValues()).toPipelineOptions();
        return StudentClassLoader.callWithStudentClasses(options, getErr(), () -> run(options));
    }

    private int run(Options options) {
        // Wrong options are reported here once, and not for every program.
        new Pipeline(options).requirePass(Pipeline.LAST);
        try (ThreadPool pool = new ThreadPool(getJobCount())) {
            return run(options, pool);
        }
    }

    /** Returns the compiler options on the command line, one argument per option. */
    List<String> getCompilerArguments() {
        return collectOptionValues().toCompilerArguments();
    }

    PhysRegs getReservedRegisters() {
        return new CompilerOptions(collectOptionValues()).getReservedRegisters();
    }

    private CliOptionValues collectOptionValues() {
        Map<CliOption, List<String>> values = new EnumMap<>(CliOption.class);
        for (CliOption flag : CliOption.getCompilerOptions()) {
            List<String> arguments = getSpec().findOption(flag.toString()).originalStringValues();
            if (!arguments.isEmpty()) {
                values.put(flag, arguments);
            }
        }
        return new CliOptionValues(values);
    }
}
