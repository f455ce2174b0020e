package sysy.grader.sandbox;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import sysy.grader.worker.fuel.Fuel;

/** Command lines for child JVMs. They are short-lived, so they are tuned to start fast. */
public final class JvmCommandBuilder {
    private JvmCommandBuilder() {}

    public static List<String> buildUnmeteredCommand(
            int heapMegabytes, List<Path> classPath, Class<?> main, List<String> arguments) {
        return buildCommand(heapMegabytes, List.of(), classPath, main, arguments);
    }

    /** For a JVM whose classes are all instrumented. {@code jdkPatch} holds those of {@code java.base}. */
    static List<String> buildMeteredCommand(
            int heapMegabytes, Path jdkPatch, List<Path> classPath, Class<?> main, List<String> arguments) {
        List<String> options = List.of(
                "--patch-module=java.base=" + jdkPatch,
                "--add-exports=java.base/" + Fuel.class.getPackageName() + "=ALL-UNNAMED",
                "-XX:+UnlockDiagnosticVMOptions",
                // Instrumented classes have no stack maps.
                "-XX:-BytecodeVerificationRemote",
                // Otherwise this method would stop consuming fuel once it is compiled.
                "-XX:DisableIntrinsic=_vectorizedMismatch",
                // Parallel streams run on the calling thread, since the fuel counter is not atomic.
                "-Djava.util.concurrent.ForkJoinPool.common.parallelism=0");
        return buildCommand(heapMegabytes, options, classPath, main, arguments);
    }

    private static List<String> buildCommand(
            int heapMegabytes, List<String> options, List<Path> classPath, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Sandbox.getJavaExecutable().toString(),
                "-Xmx" + heapMegabytes + "m",
                "-Xms32m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:Tier3InvocationThreshold=1000",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-OmitStackTraceInFastThrow",
                // Standard output carries messages, so the JVM must keep off it.
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                // Identity hashes count up, so that a HashSet has the same order in every run.
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:hashCode=3",
                // WorkerMain overwrites the random seed of Set.of, which compiled code would keep.
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=exclude,java.util.ImmutableCollections$SetN$*::*",
                "-XX:CompileCommand=exclude,java.util.ImmutableCollections$Set12$*::*",
                "-XX:CompileCommand=exclude,java.util.ImmutableCollections$MapN$*::*",
                "-Duser.language=en",
                "-Duser.country=US",
                "-Dfile.encoding=UTF-8",
                "-ea:sysy.student..."));
        command.addAll(options);
        command.addAll(List.of(
                "-cp",
                classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
                main.getName()));
        command.addAll(arguments);
        return command;
    }
}
