package sysy.grader.sandbox.metering;

import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import sysy.grader.util.Archives;
import sysy.grader.worker.WorkerMain;
import sysy.grader.worker.fuel.Fuel;
import sysy.util.FileUtils;

/** Writes instrumented copies of the code that a worker runs. */
public final class MeteredJars {
    /** The directories of {@code java.base} in which a task can cause much work, each with the classes to charge for. */
    private static final Map<String, String> CHARGED_CLASSES = Map.of(
            "java/util", "(?!Locale|ResourceBundle|ServiceLoader|.*Calendar|.*TimeZone|Timer|Propert).*",
            "java/util/stream", ".*",
            "java/util/regex", ".*",
            "java/util/concurrent", "(ConcurrentHashMap|ConcurrentSkipList|ConcurrentLinked|CopyOnWrite).*",
            "java/math", ".*",
            "java/lang", "(String|StringLatin1|StringBuilder|StringBuffer|AbstractStringBuilder|Iterable)\\.class",
            "jdk/internal/util", "ArraysSupport\\.class");

    /**
     * The methods through which the JVM loads and links code, by class. Their work depends on file names, garbage
     * collection and the JIT compiler, so it is refunded.
     */
    private static final Map<String, String> REFUNDED_METHODS = Map.of(
            "java/lang/ClassLoader", "loadClass",
            "java/lang/invoke/MethodHandleNatives", "link.*|findMethodHandleType",
            "java/lang/invoke/MethodHandle", "customize|updateForm|asType",
            "java/lang/invoke/LambdaForm", "prepare|compileToBytecode",
            "jdk/internal/reflect/ReflectionFactory", "new(Constructor|Method)Accessor",
            "java/util/ServiceLoader$LazyClassPathLookupIterator", "hasNext",
            "java/util/ServiceLoader$ModuleServicesLookupIterator", "hasNext|<init>");

    /** Its default seed comes from the clock. */
    private static final String RANDOM = "java/util/Random.class";

    private MeteredJars() {}

    /** Writes the jar for {@code --patch-module java.base}: {@link Fuel}, and classes of the running JDK. */
    public static Path writeJdkPatch(Path outputFile) {
        Instrumenter instrumenter = new Instrumenter();
        Path module = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        SortedMap<String, byte[]> classes = new TreeMap<>();
        CHARGED_CLASSES.forEach((directory, names) -> {
            Pattern pattern = Pattern.compile(names);
            for (Path file : FileUtils.listChildren(module.resolve(directory))) {
                String fileName = file.getFileName().toString();
                if (fileName.endsWith(".class") && pattern.matcher(fileName).matches()) {
                    String name = directory + "/" + fileName;
                    classes.put(
                            name,
                            instrumenter.addCharges(FileUtils.readBytes(module.resolve(name)), name.equals(RANDOM)));
                }
            }
        });
        REFUNDED_METHODS.forEach((type, methods) -> classes.put(
                type + ".class",
                instrumenter.addRefunds(
                        FileUtils.readBytes(module.resolve(type + ".class")),
                        method -> method.methodName().stringValue().matches(methods))));
        String fuelClass = Fuel.class.getName().replace('.', '/') + ".class";
        classes.putAll(Archives.read(List.of(Archives.getCodeSource(Fuel.class)), fuelClass::equals));
        return FileUtils.write(outputFile, Archives.createZip(classes, Deflater.NO_COMPRESSION));
    }

    /** Writes an instrumented copy of a jar or class directory. The worker's own classes are copied unchanged. */
    public static Path writeCopy(Path classPathEntry, Path outputFile) {
        Instrumenter instrumenter = new Instrumenter();
        String workerPackage = WorkerMain.class.getPackageName().replace('.', '/') + "/";
        SortedMap<String, byte[]> files = Archives.read(List.of(classPathEntry), _ -> true);
        files.replaceAll((name, bytes) -> name.endsWith(".class") && !name.startsWith(workerPackage)
                ? instrumenter.addCharges(bytes, /* replacesClock= */ true)
                : bytes);
        return FileUtils.write(outputFile, Archives.createZip(files, Deflater.NO_COMPRESSION));
    }
}
