package sysy.driver;

import java.io.IOException;
import java.io.PrintStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.help.HelpFormatter;
import org.apache.commons.cli.help.TextHelpAppendable;
import sysy.pipeline.OptionException;

/**
 * Reads and describes the command line of {@code sysyc}. It uses Commons CLI, because picocli, which the grader uses,
 * takes half as long to start as a small program takes to compile.
 */
final class CommandLineParser {
    private static final int HELP_WIDTH = 120;

    /** The parsed options and the positional arguments. */
    record ParseResult(CliOptionValues flags, List<String> files) {}

    private CommandLineParser() {}

    static ParseResult parse(String... arguments) {
        try {
            CommandLine line = DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(buildOptions(), arguments);
            Map<CliOption, List<String>> values = new EnumMap<>(CliOption.class);
            for (CliOption cliOption : CliOption.values()) {
                String name = cliOption.toString();
                if (line.hasOption(name)) {
                    values.put(cliOption, cliOption.takesValue() ? List.of(line.getOptionValues(name)) : List.of());
                }
            }
            return new ParseResult(new CliOptionValues(values), line.getArgList());
        } catch (ParseException e) {
            throw new OptionException(String.valueOf(e.getMessage()));
        }
    }

    static void printHelp(PrintStream out) throws IOException {
        TextHelpAppendable helpOutput = new TextHelpAppendable(out);
        helpOutput.setMaxWidth(HELP_WIDTH);
        out.print("""
                Usage: sysyc [OPTIONS] FILE...
                Compiles SysY to AArch64 assembly, or runs it in the simulator.
                FILE is SysY source, or a .ll or .mir file saved earlier; with --run or --relayout also .s.

                """);
        HelpFormatter.builder()
                .setHelpAppendable(helpOutput)
                .setShowSince(false)
                .get()
                .printOptions(buildOptions());
        out.print("""
                Exit status: 0; 1 for an error in the input; 2 for wrong usage; 70 for a fault in a pass.
                With --run it is the program's own.
                """);
    }

    private static Options buildOptions() {
        Options options = new Options();
        for (CliOption cliOption : CliOption.values()) {
            Option.Builder option = Option.builder().desc(cliOption.getDescription());
            for (String name : cliOption.getNames()) {
                if (name.startsWith("--")) {
                    option.longOpt(name.substring(2));
                } else {
                    option.option(name.substring(1));
                }
            }
            options.addOption(
                    (cliOption.takesValue() ? option.hasArg().argName(cliOption.getValueLabel()) : option).get());
        }
        return options;
    }
}
