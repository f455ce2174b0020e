package sysy.mir.text;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import sysy.aarch64.Abi;
import sysy.aarch64.Effect;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.mir.Block;
import sysy.mir.DataObject;
import sysy.mir.Instr;
import sysy.mir.Linkage;
import sysy.mir.MirFunction;
import sysy.mir.MirModule;
import sysy.mir.Notes;
import sysy.mir.Region;

/** Prints MIR as text that round-trips through {@link MirParser}. */
public final class MirPrinter {
    public static final int FORMAT_VERSION = 1;

    private static final int NOTES_COLUMN = 40;
    private static final int WORDS_PER_LINE = 12;

    private MirPrinter() {}

    public static String print(MirModule module) {
        StringBuilder text = new StringBuilder("mir " + FORMAT_VERSION);
        text.append(module.after().isEmpty() ? "" : " after " + module.after()).append('\n');
        for (DataObject object : module.data()) {
            print(object, text);
        }
        for (MirFunction function : module.functions()) {
            text.append('\n').append(print(function));
        }
        return text.toString();
    }

    private static void print(DataObject object, StringBuilder text) {
        text.append(object.section() + " " + object.name() + " size " + object.size() + " align " + object.alignment()
                + "\n");
        for (DataObject.Run run : object.runs()) {
            for (int i = 0; i < run.words().size(); i += WORDS_PER_LINE) {
                text.append("  at ").append(run.offset() + 4L * i);
                for (int word : run.words().subList(i, Math.min(run.words().size(), i + WORDS_PER_LINE))) {
                    text.append(' ').append(word);
                }
                text.append('\n');
            }
        }
    }

    public static String print(MirFunction function) {
        StringBuilder text = new StringBuilder("function " + function.name() + " " + function.stage());
        text.append(function.clobbers().equals(Abi.CALLER_SAVED) ? "" : " clobbers " + function.clobbers())
                .append(" {\n");
        for (StackSlot slot : function.slots()) {
            text.append("  " + slot + " " + slot.kind().name().toLowerCase(Locale.ROOT));
            text.append(
                    slot.isArgument()
                            ? " at " + slot.position()
                            : " size " + slot.size() + " align " + slot.alignment());
            text.append('\n');
        }
        for (Block block : function.blocks()) {
            text.append(block.label())
                    .append(block.alignment() > 4 ? ": align " + block.alignment() : ":")
                    .append(block.isCold() ? " cold" : "")
                    .append(block.isSettled() ? " settled\n" : "\n");
            for (Instr instr : block.instructions()) {
                String code = print(instr);
                String notes = print(instr.notes());
                text.append("  ").append(code);
                if (!notes.isEmpty()) {
                    text.append(" ".repeat(Math.max(1, NOTES_COLUMN - code.length())))
                            .append(';')
                            .append(notes);
                }
                text.append('\n');
            }
        }
        return text.append("}\n").toString();
    }

    /** Returns the text of {@code instr} with its implicit operands and without its metadata. */
    public static String print(Instr instr) {
        if (!instr.isCall() && !instr.has(Effect.EXITS)) {
            return instr.toString();
        }
        Linkage linkage = instr.linkage();
        return instr + "(" + joinRegs(linkage.inputs()) + ")"
                + (linkage.outputs().isEmpty() ? "" : " -> " + joinRegs(linkage.outputs()))
                + (linkage.clobbers().equals(Linkage.usualClobbers(instr.opcode()))
                        ? ""
                        : " clobbers " + linkage.clobbers())
                + (linkage.kept().isEmpty() ? "" : " keeps " + linkage.kept());
    }

    private static String joinRegs(List<RegOperand> regs) {
        return regs.stream().map(RegOperand::toString).collect(Collectors.joining(", "));
    }

    private static String print(Notes notes) {
        return (notes.id() == 0 ? "" : " id " + notes.id())
                + (notes.line() == 0 ? "" : " line " + notes.line())
                + (notes.region().kind() == Region.Kind.UNKNOWN ? "" : " in " + notes.region())
                + (notes.taken().isEmpty() ? "" : " taken " + notes.taken().getAsDouble());
    }
}
