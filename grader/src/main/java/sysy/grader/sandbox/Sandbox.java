package sysy.grader.sandbox;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import sysy.util.CommandException;
import sysy.util.FileUtils;
import sysy.util.Subprocess;
import sysy.util.TextFormat;

/** The operating-system sandbox that isolates a worker from the grader's files and the network. */
public enum Sandbox {
    /** The worker sees Java and its own class path, read-only, and no network or other process. */
    BUBBLEWRAP,
    /**
     * The worker runs as the user nobody, under a seccomp filter that denies the network, writing to any file, and access
     * to other processes. It can still read the files that others may read. This needs root, but no namespaces.
     */
    USER,
    /** The worker is a separate process without further isolation. */
    NONE;

    public static final String INSTALLATION_HINT =
            "Install bubblewrap (sudo apt-get install bubblewrap) and allow it user"
                    + " namespaces, or run as root on Linux, where workers become the user nobody";

    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(60);
    private static final int MAX_QUOTED_CHARACTERS = 1000;

    /**
     * Returns the strongest available sandbox, which is never {@link #NONE}.
     *
     * @throws CommandException with the cause for each sandbox, if none is available
     */
    public static Sandbox selectStrongest() {
        StringBuilder message = new StringBuilder("there is no operating-system boundary to run students' code in.");
        for (Sandbox sandbox : List.of(BUBBLEWRAP, USER)) {
            Optional<String> failure = sandbox.findFailure();
            if (failure.isEmpty()) {
                return sandbox;
            }
            message.append("\n--isolation " + sandbox + ": " + failure.get());
        }
        throw new CommandException(message
                + "\nIf you trust every submission, pass --trust to batch, or --isolation none to grade or diff");
    }

    /**
     * Returns the default for a single submission. Root never gets {@link #NONE}: if its seccomp filter cannot be
     * installed, this throws as {@link #selectStrongest} does. Other users do, and {@code warnings} is told if bubblewrap is blocked.
     */
    public static Sandbox selectDefault(Consumer<String> warnings) {
        if (isLinuxRoot()) {
            return selectStrongest();
        }
        Optional<String> failure = BUBBLEWRAP.findFailure();
        if (failure.isPresent() && BUBBLEWRAP.findProgram().isPresent()) {
            warnings.accept("the submission runs without isolation, because " + failure.get());
        }
        return failure.isEmpty() ? BUBBLEWRAP : NONE;
    }

    private static boolean isLinuxRoot() {
        return System.getProperty("os.name").equals("Linux") && new UnixSystem().getUid() == 0;
    }

    public static Path getJavaExecutable() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    /** Returns this sandbox, or throws a {@link CommandException} if it is unavailable on this host. */
    public Sandbox requireAvailable() {
        findFailure().ifPresent(failure -> {
            throw new CommandException("the isolation '" + this + "' does not work here: " + failure);
        });
        return this;
    }

    /** Returns whether a JVM starts inside this sandbox. */
    public boolean isAvailable() {
        return findFailure().isEmpty();
    }

    /** Starts a JVM inside this sandbox. If that fails, returns the cause and the fix. */
    private Optional<String> findFailure() {
        if (this == NONE) {
            return Optional.empty();
        }
        if (this == USER && !(isLinuxRoot() && Architecture.detectHost().isPresent())) {
            return Optional.of("it needs root, on Linux for x86-64 or AArch64");
        }
        Optional<String> program = findProgram();
        if (program.isEmpty()) {
            return Optional.of(
                    this == USER
                            ? "perl is not on the PATH. Install it: apt-get install perl-base"
                            : "bwrap is not on the PATH. On Linux, install it: sudo apt-get install bubblewrap");
        }
        Subprocess probe =
                runCommand(List.of(getJavaExecutable().toString(), "-Xshare:auto", "-XX:-UsePerfData", "-version"));
        if (probe.getStatus() == 0) {
            return Optional.empty();
        }
        String error = probe.getStatus() == Subprocess.TIMED_OUT
                ? "no result after " + PROBE_TIMEOUT.toSeconds() + " s"
                : TextFormat.sanitize(probe.getErrorOutput().strip(), MAX_QUOTED_CHARACTERS) + " (exit status "
                        + probe.getStatus() + ")";
        return Optional.of(
                this == USER
                        ? "Java did not start as the user nobody under a seccomp filter:\n  " + error
                        : "bubblewrap is installed but blocked:\n  " + error + "\n"
                                + describeBubblewrapFix(program.get()));
    }

    private static String describeBubblewrapFix(String bwrapPath) {
        return """
                bwrap needs permission to create user namespaces. On Ubuntu 24.04 and later, AppArmor withholds it. To grant it, run
                  echo 'abi <abi/4.0>, profile bwrap %s flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap
                  sudo apparmor_parser --replace /etc/apparmor.d/bwrap
                or, for all programs until the next boot,
                  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
                In a container without user namespaces, run as root with --isolation user""".formatted(bwrapPath);
    }

    /**
     * Throws a {@link CommandException} if a worker can read any of {@code secrets}. Staff rely on the sandbox to
     * protect the hidden cases and the reference results.
     */
    public void requireUnreadable(List<Path> secrets) {
        List<Path> exposed = findReadablePaths(secrets);
        if (!exposed.isEmpty()) {
            throw new CommandException("workers run as the user nobody, who can read " + exposed
                    + ". Close each with chmod o=, or install bubblewrap");
        }
    }

    /**
     * Returns the paths in {@code secrets} that a sandboxed worker can read. Only {@link #USER} is probed; {@link
     * #NONE} gives no guarantee.
     */
    List<Path> findReadablePaths(List<Path> secrets) {
        return secrets.stream()
                .filter(path -> this == USER
                        && runCommand(List.of(
                                                "test",
                                                "-r",
                                                path.toAbsolutePath().toString()))
                                        .getStatus()
                                == 0)
                .toList();
    }

    /** Returns a command line that runs {@code command} in this sandbox, with read access to {@code readable}. */
    List<String> wrapCommand(List<String> command, List<Path> readable) {
        List<String> wrapped = new ArrayList<>();
        if (this == USER) {
            wrapped.addAll(SeccompLauncher.buildPrefix(
                    findProgram().orElseThrow(), Architecture.detectHost().orElseThrow()));
        } else if (this == BUBBLEWRAP) {
            wrapped.add(findProgram().orElseThrow());
            wrapped.addAll(List.of(
                    "--unshare-all",
                    "--die-with-parent",
                    "--new-session",
                    "--cap-drop",
                    "ALL",
                    "--proc",
                    "/proc",
                    "--dev",
                    "/dev"));
            for (Path path :
                    Stream.concat(listSystemPaths().stream(), readable.stream()).toList()) {
                wrapped.addAll(List.of("--ro-bind-try", path.toString(), path.toString()));
            }
            wrapped.addAll(
                    List.of("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"));
        }
        wrapped.addAll(command);
        return wrapped;
    }

    private Optional<String> findProgram() {
        return Subprocess.findExecutable(this == USER ? "perl" : "bwrap");
    }

    private Subprocess runCommand(List<String> command) {
        return Subprocess.run(wrapCommand(command, List.of()), new byte[0], PROBE_TIMEOUT);
    }

    /** Returns the paths of the shared libraries and the JDK, including its configuration under /etc. */
    private static List<Path> listSystemPaths() {
        List<Path> paths = new ArrayList<>();
        Stream.of("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", System.getProperty("java.home"))
                .map(Path::of)
                .forEach(paths::add);
        FileUtils.listChildren(Path.of("/etc")).stream()
                .filter(path -> path.getFileName().toString().startsWith("java"))
                .forEach(paths::add);
        return paths;
    }

    @Override
    public String toString() {
        return TextFormat.toKeyword(this);
    }
}
