package sysy.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** When the launcher rebuilds its ahead-of-time cache. The JDKs are scripts that log each request for a cache. */
@EnabledOnOs(OS.LINUX)
class AotCacheTest {
    private static final Path LAUNCH_SCRIPT = Path.of("../bin/launch.sh").toAbsolutePath();
    private static final FileTime OLD_TIME = FileTime.fromMillis(1_000_000_000_000L);

    @TempDir
    Path root;

    private Path javaOnPath;

    @BeforeEach
    void createJdks() throws IOException {
        Files.setLastModifiedTime(Files.createFile(root.resolve("sysyc.jar")), OLD_TIME);
        javaOnPath = Files.createDirectory(root.resolve("path")).resolve("java");
        for (String name : List.of("first", "second")) {
            writeScript(
                    root.resolve(name + "/bin/java"), """
                    case "$*" in
                      *showSettings*) echo '    java.home = %s' >&2 ;;
                      *AOTCacheOutput*) echo %s >>'%s' ;;
                    esac
                    """.formatted(root.resolve(name), name, root.resolve("builds")));
            writeModules(name, "25.0.1");
        }
    }

    private static void writeScript(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** The size, inode and modification time are the same for each version. */
    private void writeModules(String jdkName, String version) throws IOException {
        Path modules = Files.createDirectories(root.resolve(jdkName + "/lib")).resolve("modules");
        Files.setLastModifiedTime(Files.writeString(modules, version), OLD_TIME);
    }

    private void linkJava(String jdkName) throws IOException {
        Files.deleteIfExists(javaOnPath);
        Files.createSymbolicLink(javaOnPath, root.resolve(jdkName + "/bin/java"));
    }

    /** Launches twice, and returns the JDK of each cache that has been built so far. */
    private List<String> launchTwice() throws IOException, InterruptedException {
        String script = "root=$1; source \"$2\"; for _ in 1 2; do cache_classes \"$root/sysyc.jar\" Main; done";
        ProcessBuilder builder =
                new ProcessBuilder("bash", "-c", script, "sysyc", root.toString(), LAUNCH_SCRIPT.toString());
        builder.environment().remove("JAVA_HOME");
        builder.environment().put("PATH", javaOnPath.getParent() + ":" + System.getenv("PATH"));
        assertEquals(
                new Invocation(0, "", ""),
                SysycProcess.waitForExit(builder.redirectErrorStream(true).start()));
        return Files.readAllLines(root.resolve("builds"));
    }

    @Test
    void upgradeInPlaceRebuildsCache() throws IOException, InterruptedException {
        linkJava("first");
        assertEquals(List.of("first"), launchTwice());
        writeModules("first", "25.0.2");
        assertEquals(List.of("first", "first"), launchTwice());
    }

    @Test
    void switchedLinkRebuildsCache() throws IOException, InterruptedException {
        linkJava("first");
        launchTwice();
        linkJava("second");
        assertEquals(List.of("first", "second"), launchTwice());
    }

    @Test
    void switchBehindShimRebuildsCache() throws IOException, InterruptedException {
        Path selection = Files.writeString(root.resolve("selection"), "first");
        writeScript(javaOnPath, "exec \"%s/$(cat '%s')/bin/java\" \"$@\"".formatted(root, selection));
        launchTwice();
        Files.writeString(selection, "second");
        assertEquals(List.of("first", "second"), launchTwice());
    }
}
