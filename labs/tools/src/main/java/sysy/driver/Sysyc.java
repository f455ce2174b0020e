package sysy.driver;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.util.concurrent.Callable;
import sysy.pipeline.OptionException;
import sysy.source.FileErrors;
import sysy.source.InputException;

/** The compiler's entry point, and the one place that turns failures into messages and exit statuses. */
public final class Sysyc {
    static final int INPUT_ERROR = 1;
    static final int USAGE_ERROR = 2;
    static final int INTERNAL_ERROR = 70;

    private Sysyc() {}

    public static void main(String[] arguments) {
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        // A student's debug prints must not end up in the assembly.
        System.setOut(err);
        System.exit(run(new StandardStreams(System.in, out, err), arguments));
    }

    /** Runs one command line and returns its exit status. */
    static int run(StandardStreams streams, String... arguments) {
        int status = runReportingErrors(streams, () -> {
            SysycOptions parsed = new SysycOptions(arguments);
            return parsed.printRequestedInfo(streams) ? 0 : new Driver(parsed, streams).run();
        });
        if (streams.out().checkError()) {
            streams.err().println("sysyc: error: cannot write to standard output");
            return INPUT_ERROR;
        }
        return status;
    }

    static int runReportingErrors(StandardStreams streams, Callable<Integer> job) {
        try {
            return job.call();
        } catch (InputException e) {
            streams.err().println(e.getMessage());
            return INPUT_ERROR;
        } catch (IOException e) {
            streams.err().println("sysyc: error: " + describeIoError(e));
            return INPUT_ERROR;
        } catch (OptionException e) {
            streams.err().println("sysyc: " + e.getMessage() + "\nTry 'sysyc --help'.");
            return USAGE_ERROR;
        } catch (OutOfMemoryError e) {
            long megabytes = Runtime.getRuntime().maxMemory() >> 20;
            streams.err()
                    .println("sysyc: out of memory with " + megabytes + " MB; give Java more with SYSYC_OPTS=-Xmx"
                            + (megabytes / 512 + 2) + "g");
            return INTERNAL_ERROR;
        } catch (Exception | StackOverflowError e) {
            streams.err().println("sysyc: internal error");
            e.printStackTrace(streams.err());
            return INTERNAL_ERROR;
        }
    }

    private static String describeIoError(IOException e) {
        return e instanceof FileSystemException failure && failure.getFile() != null
                ? failure.getFile() + ": " + FileErrors.getReason(e)
                : FileErrors.getReason(e);
    }
}
