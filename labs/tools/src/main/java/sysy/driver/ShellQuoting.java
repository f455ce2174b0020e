package sysy.driver;

import java.io.File;
import java.util.List;
import java.util.stream.Collectors;

/** Quotes command-line arguments for the host's shell. */
public final class ShellQuoting {
    private ShellQuoting() {}

    public static String formatCommand(List<String> arguments) {
        return arguments.stream().map(ShellQuoting::quoteArgument).collect(Collectors.joining(" "));
    }

    private static String quoteArgument(String argument) {
        if (File.separatorChar == '\\') {
            return argument.matches("[\\w./:=+\\\\~-]+") ? argument : '"' + argument + '"';
        }
        return argument.matches("[\\w./:=,+-]+") ? argument : "'" + argument.replace("'", "'\\''") + "'";
    }
}
