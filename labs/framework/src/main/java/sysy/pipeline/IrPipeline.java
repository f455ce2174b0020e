package sysy.pipeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sysy.ir.IrPass;
import sysy.pipeline.PassAttacher.Attachment;

/** Turns a level's {@link PassTable} and a track's additional {@link IrPass}es into the list of runs. */
final class IrPipeline {
    private static final int MAX_LEVEL = 2;

    private IrPipeline() {}

    /** Throws {@link OptionException} if an additional pass has a name that is taken, or follows no pass of any level. */
    static List<IrPassEntry> build(Track track, int level, List<IrPass> additional) {
        List<IrPassEntry> table = numberRuns(getBuiltinPasses(track, level));
        if (additional.isEmpty()) {
            return table;
        }
        validate(additional, track);
        List<Attachment<IrPassEntry>> attachments = new ArrayList<>();
        for (IrPass pass : additional) {
            attachments.add(
                    new Attachment<>(new IrPassEntry(pass.name(), pass.name(), pass.title(), pass), pass.after()));
        }
        List<IrPassEntry> entries = PassAttacher.attach(IrPass.FRONT_END, table, attachments);
        entries.removeIf(entry -> entry.transform() instanceof IrPass pass && pass.level() > level);
        return entries;
    }

    private static List<BuiltinPass> getBuiltinPasses(Track track, int level) {
        if (level == 0) {
            return List.of();
        }
        List<PassTable> o2Tables = level == MAX_LEVEL ? track.load(PassTable.class) : List.of();
        return (o2Tables.isEmpty() ? new O1PassTable() : o2Tables.getFirst()).getPasses();
    }

    private static List<IrPassEntry> numberRuns(List<BuiltinPass> passes) {
        List<IrPassEntry> entries = new ArrayList<>();
        Map<String, Integer> runCounts = new HashMap<>();
        for (BuiltinPass pass : passes) {
            int runNumber = runCounts.getOrDefault(pass.name(), 0) + 1;
            runCounts.put(pass.name(), runNumber);
            String name = runNumber == 1 ? pass.name() : pass.name() + "." + runNumber;
            entries.add(new IrPassEntry(name, pass.name(), pass.title(), pass.transform()));
        }
        return entries;
    }

    /** The highest level has every run of the lower ones. */
    private static void validate(List<IrPass> additional, Track track) {
        Set<String> names = new LinkedHashSet<>(List.of(IrPass.FRONT_END));
        names.addAll(PassAttacher.getNames(numberRuns(getBuiltinPasses(track, MAX_LEVEL))));
        List<IrPass> pending = new ArrayList<>(additional);
        while (!pending.isEmpty()) {
            IrPass pass = pending.stream()
                    .filter(candidate -> names.contains(candidate.after()))
                    .findFirst()
                    .orElseThrow(() -> PassAttacher.describeUnknownPredecessor(
                            IrPass.class,
                            pending.getFirst().name(),
                            pending.getFirst().after(),
                            List.copyOf(names)));
            if (!names.add(pass.name())) {
                throw new OptionException("IrPass '" + pass.name() + "': another pass already has this name");
            }
            pending.remove(pass);
        }
    }
}
