package sysy.pipeline;

import java.util.ArrayList;
import java.util.List;

/** Inserts third-party passes, IR or MIR, into a table after the passes that they name. */
final class PassAttacher {
    /** One run of a pass. */
    interface Entry {
        /** Returns the name of this run, which is unique in the pipeline. */
        String name();
    }

    /** A request to insert {@code entry} directly after the run named {@code after}. */
    record Attachment<T extends Entry>(T entry, String after) {}

    private PassAttacher() {}

    /**
     * Returns {@code table} with the attachments inserted. An attachment may name another one. Those that name the same
     * run keep their order, and those that name no run are left out.
     *
     * @param start the name of what precedes the table
     */
    static <T extends Entry> List<T> attach(String start, List<T> table, List<Attachment<T>> attachments) {
        List<T> entries = new ArrayList<>(table);
        List<Attachment<T>> pending = new ArrayList<>(attachments);
        for (int index = 0; index <= entries.size() && !pending.isEmpty(); index++) {
            String previous = index == 0 ? start : entries.get(index - 1).name();
            int insertionIndex = index;
            for (Attachment<T> attachment : List.copyOf(pending)) {
                if (attachment.after.equals(previous)) {
                    pending.remove(attachment);
                    entries.add(insertionIndex++, attachment.entry);
                }
            }
        }
        return entries;
    }

    static List<String> getNames(List<? extends Entry> entries) {
        List<String> names = new ArrayList<>();
        for (Entry entry : entries) {
            names.add(entry.name());
        }
        return names;
    }

    /** Returns the error for a pass of the interface {@code service} whose {@code after} is none of {@code expected}. */
    static OptionException describeUnknownPredecessor(
            Class<?> service, String name, String after, List<String> expected) {
        return new OptionException(service.getSimpleName() + " '" + name + "': after() returned unknown pass '" + after
                + "'; expected one of " + expected);
    }
}
