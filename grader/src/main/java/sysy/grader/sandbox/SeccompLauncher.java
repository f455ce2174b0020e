package sysy.grader.sandbox;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import sysy.util.FileUtils;

/**
 * Builds the command prefix of {@link Sandbox#USER}. The launcher installs the filter while it has one thread and then
 * executes the worker's JVM, so every thread of that JVM inherits the filter.
 *
 * <p>The launcher is a Perl script, because Perl can make raw system calls, is an essential package of Debian and Ubuntu,
 * and starts in milliseconds. A launcher in Java would add a JVM start to each worker.
 */
final class SeccompLauncher {
    private SeccompLauncher() {}

    static List<String> buildPrefix(String perlPath, Architecture architecture) {
        // Without PERL_BADLANG=0, Perl warns on the worker's standard error if the locale is not installed.
        List<String> prefix = new ArrayList<>(List.of(
                "/usr/bin/env",
                "PERL_BADLANG=0",
                perlPath,
                "-e",
                FileUtils.readResource("grader/sandbox/launcher.pl")));
        Stream.of(Syscall.PRCTL, Syscall.PRLIMIT64, Syscall.SETGROUPS, Syscall.SETRESGID, Syscall.SETRESUID)
                .forEach(syscall -> prefix.add(String.valueOf(syscall.getNumber(architecture))));
        prefix.add(HexFormat.of().formatHex(SeccompFilter.compile(architecture)));
        return prefix;
    }
}
