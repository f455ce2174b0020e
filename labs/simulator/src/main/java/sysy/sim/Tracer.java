package sysy.sim;

import java.util.List;
import java.util.StringJoiner;
import sysy.aarch64.Effect;
import sysy.aarch64.Operand;
import sysy.aarch64.Reg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.View;
import sysy.mir.Instr;
import sysy.sim.interpreter.MachineState;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.MoveOps;
import sysy.sim.uop.Poison;

/** Formats the lines of a {@link Trace}: step number, location, instruction and defined values. */
final class Tracer implements MachineState.Listener {
    private static final int LOCATION_WIDTH = 28;
    private static final int INSTRUCTION_WIDTH = 66;

    private final Trace trace;
    private boolean hasEntered;
    private long step;
    private long lineCount;

    Tracer(Trace trace) {
        this.trace = trace;
        this.hasEntered = trace.function().isEmpty();
    }

    @Override
    public void executed(InstrLocation site, long[] words, long flags) {
        hasEntered =
                hasEntered || site.function().name().equals(trace.function().orElseThrow());
        if (step++ < trace.step() || !hasEntered || lineCount++ >= trace.limit()) {
            return;
        }
        Instr instr = site.instr();
        StringBuilder line = new StringBuilder().append(step).append(' ');
        line.append(site.function()).append(':').append(site.block());
        padToColumn(line, LOCATION_WIDTH).append(instr);
        StringJoiner values = new StringJoiner(", ");
        List<Reg> written = instr.isCall() ? List.of() : instr.defs();
        for (int i = 0; i < written.size(); i++) {
            RegOperand reg = findOperand(instr, written.get(i));
            values.add(reg + " = "
                    + formatValue(reg.view(), words, 4 * i, instr.opcode().mnemonic()));
        }
        if (instr.has(Effect.SETS_FLAGS) && !instr.isCall()) {
            values.add("nzcv = "
                    + (Poison.is(flags) ? "?" : Long.toBinaryString(16 + flags).substring(1)));
        }
        trace.lines()
                .accept(
                        values.length() == 0
                                ? line.toString()
                                : padToColumn(line, INSTRUCTION_WIDTH) + values.toString());
    }

    private static StringBuilder padToColumn(StringBuilder line, int width) {
        return line.append(" ".repeat(Math.max(1, width - line.length())));
    }

    private static RegOperand findOperand(Instr instr, Reg reg) {
        for (Operand operand : instr.operands()) {
            if (operand instanceof RegOperand regOperand && regOperand.reg().equals(reg)) {
                return regOperand;
            }
        }
        return reg.as(reg.regClass() == RegClass.INT ? View.X : View.V4S);
    }

    private static String formatValue(View view, long[] words, int firstWordIndex, String mnemonic) {
        if (view == View.X || view == View.D) {
            long value = view == View.X
                    ? words[firstWordIndex]
                    : MoveOps.pack(words[firstWordIndex], words[firstWordIndex + 1]);
            return Poison.is(value) ? "?" : "0x" + Long.toHexString(value);
        }
        boolean isFloat = view == View.S || (mnemonic.startsWith("f") && view.isVector());
        StringJoiner text = view.bytes() <= 4 ? new StringJoiner("") : new StringJoiner(", ", "{", "}");
        for (int i = 0; 4 * i < view.bytes(); i++) {
            long word = words[firstWordIndex + i];
            text.add(
                    Poison.is(word)
                            ? "?"
                            : isFloat
                                    ? Float.toString(Float.intBitsToFloat((int) word))
                                    : Integer.toString((int) word));
        }
        return text.toString();
    }
}
