package sysy.lowering;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Abi;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.View;
import sysy.ir.Call;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * The location that the AAPCS64 calling convention assigns to one argument: a register or a stack slot.
 *
 * @param width the width as passed, which is D for a float among the variadic arguments of {@code putf}
 * @param register the argument register, or null if the argument is passed on the stack
 * @param position for a stack argument, the offset in bytes from sp at the call
 */
public record Argument(View width, @Nullable RegOperand register, int position) {
    /** Returns the locations of the parameters of {@code function}, in order. */
    public static List<Argument> of(sysy.ir.Function function) {
        return assignLocations(
                function.parameterTypes().stream().map(Translate::width).toList());
    }

    /** Returns the locations of the arguments of {@code call}, in order. */
    public static List<Argument> of(Call call) {
        int fixedParameterCount = call.callee().parameterTypes().size();
        List<View> widths = new ArrayList<>();
        for (Value argument : call.operands()) {
            boolean isPromoted = widths.size() >= fixedParameterCount && argument.type() == Type.FLOAT;
            widths.add(isPromoted ? View.D : Translate.width(argument.type()));
        }
        return assignLocations(widths);
    }

    /** Returns the registers that {@code arguments} occupy, as {@link sysy.mir.Instrs#call} requires them. */
    public static List<RegOperand> registers(List<Argument> arguments) {
        return arguments.stream()
                .map(Argument::register)
                .filter(Objects::nonNull)
                .toList();
    }

    private static List<Argument> assignLocations(List<View> widths) {
        Map<RegClass, Integer> argumentCounts = new EnumMap<>(RegClass.class);
        List<Argument> locations = new ArrayList<>();
        int stackBytes = 0;
        for (View width : widths) {
            int registerIndex = argumentCounts.merge(width.regClass(), 1, Integer::sum) - 1;
            if (registerIndex < Abi.ARGUMENT_REGISTERS) {
                locations.add(new Argument(
                        width, Abi.argument(width.regClass(), registerIndex).as(width), 0));
            } else {
                locations.add(new Argument(width, null, stackBytes));
                stackBytes += Abi.STACK_ARGUMENT_BYTES;
            }
        }
        return locations;
    }
}
