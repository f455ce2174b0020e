package sysy.grader.release;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import sysy.grader.suite.KitDirectory;
import sysy.util.CommandException;
import sysy.util.FileUtils;

/** Checks the kit's files against its {@link Manifest}, and updates the manifest after a deliberate change. */
public final class Approval {
    private final KitDirectory kit;
    private final Manifest manifest;
    private final SortedMap<String, byte[]> files;

    public Approval(KitDirectory kit) {
        this.kit = kit;
        this.manifest = Manifest.read(kit.root());
        this.files = StudentFiles.readDirectories(kit);
    }

    /** Fails unless every file is approved. */
    void requireNoChange() {
        SortedMap<String, String> changes = manifest.findChanges(files);
        if (!changes.isEmpty()) {
            throw new CommandException("the release could leak a solution. These files differ from "
                    + Manifest.FILE_NAME
                    + ":\n  " + String.join("\n  ", describeChanges(changes))
                    + "\nRemove or restore them. If students are meant to get them, run: " + Manifest.UPDATE_COMMAND);
        }
    }

    /**
     * Approves the kit's files as they are now, unless one holds a secret.
     *
     * @param allowedSolutions the paths in the kit that may hold code from the worked solution
     * @return a line for each file that was not approved before
     */
    public List<String> updateManifest(Set<String> allowedSolutions) {
        Manifest updated = Manifest.of(files);
        for (String name : allowedSolutions) {
            if (!files.containsKey(name) || !updated.approvesContent(name, files.get(name))) {
                throw new CommandException(
                        "--allow-solution takes the path of a file in student-skeleton/ or labs/lab4/,"
                                + " from the kit's root, not '" + name + "'");
            }
        }
        requireNoLeak(files, allowedSolutions);
        FileUtils.write(kit.root().resolve(Manifest.FILE_NAME), updated.print());
        return describeChanges(manifest.findChanges(files));
    }

    /** Fails if {@code candidates} hold a secret, or code of the worked solution that is neither approved nor allowed. */
    void requireNoLeak(Map<String, byte[]> candidates, Set<String> allowedSolutions) {
        List<String> leaks = new ArrayList<>(new LeakScanner(kit).findLeaks(candidates));
        // Stubs share lines with the worked solution, so content that has been approved is not compared again.
        List<String> solutions = LeakScanner.ofWorkedSolution(kit)
                .findCopies(candidates.entrySet().stream()
                        .filter(file -> !allowedSolutions.contains(file.getKey())
                                && !manifest.approvesContent(file.getKey(), file.getValue()))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        leaks.addAll(solutions);
        if (!leaks.isEmpty()) {
            throw new CommandException("the release would leak:\n  "
                    + leaks.stream().sorted().collect(Collectors.joining("\n  "))
                    + (solutions.isEmpty()
                            ? ""
                            : "\nTo give students a file of the worked solution, run: " + Manifest.UPDATE_COMMAND
                                    + " --allow-solution FILE"));
        }
    }

    private static List<String> describeChanges(Map<String, String> changes) {
        return changes.entrySet().stream()
                .map(change -> change.getKey() + " is " + change.getValue())
                .toList();
    }
}
