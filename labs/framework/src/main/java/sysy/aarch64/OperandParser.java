package sysy.aarch64;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses operands in GNU assembler syntax, extended with virtual registers and stack slots. */
public final class OperandParser {
    private static final Pattern PHYSICAL_REGISTER = Pattern.compile("([wxbhsdqv])(0|[1-9][0-9]?)(?:\\.(\\w+))?");
    private static final Pattern VIRTUAL_REGISTER = Pattern.compile("%([wxsdq])([0-9]{1,7})(?:\\.(\\w+))?");
    private static final Pattern SHIFT = Pattern.compile("(lsl|lsr|asr|ror|msl|[us]xt[bhwx])(?:[\\s#]+([0-9]{1,2}))?");
    private static final Pattern LANE = Pattern.compile("(.+)\\[([0-9]{1,2})]");
    private static final Pattern ADDRESS = Pattern.compile("\\[([^,\\]]+)(?:,([^\\]]+))?]\\s*(?:(!)|,(.+))?");
    private static final Pattern SYMBOL = Pattern.compile("#?(:lo12:)?([A-Za-z_.$][\\w.$]*)(?:\\s*([+-])\\s*(\\w+))?");

    private final Map<String, StackSlot> slots;

    /**
     * Creates a parser.
     *
     * @param slots the stack slots that addresses may reference, by name; empty for assembly
     */
    public OperandParser(Map<String, StackSlot> slots) {
        this.slots = slots;
    }

    /**
     * Splits the operand list {@code text} at commas. A shift stays with the operand that it modifies, and an
     * address extends to the end of the text.
     */
    public static List<String> split(String text) {
        List<String> operandTexts = new ArrayList<>();
        String remainingText = text.strip();
        while (!remainingText.isEmpty()) {
            int comma = remainingText.startsWith("[")
                    ? -1
                    : remainingText.indexOf(',', remainingText.startsWith("{") ? remainingText.indexOf('}') : 0);
            String operandText = comma < 0
                    ? remainingText
                    : remainingText.substring(0, comma).strip();
            remainingText = comma < 0 ? "" : remainingText.substring(comma + 1).strip();
            if (!operandTexts.isEmpty() && isShift(operandText)) {
                operandText = operandTexts.removeLast() + "," + operandText;
            }
            operandTexts.add(operandText);
        }
        return operandTexts;
    }

    private static boolean isShift(String operandText) {
        return operandText.length() > 3
                && SHIFT.matcher(operandText.toLowerCase(Locale.ROOT)).matches();
    }

    /**
     * Parses {@code text} as one operand. {@code kind} disambiguates an identifier, since a symbol may have the
     * name of a register or a condition code.
     */
    public Operand parse(String text, OperandKind kind) {
        return switch (kind) {
            case LABEL -> new Label(parseSymbol(text).toString());
            case SYMBOL -> parseSymbol(text);
            case CONDITION -> Cond.named(text).orElseThrow(() -> createSyntaxError("a condition", text));
            case FLOAT_IMMEDIATE -> parseFloatImmediate(text);
            // Only the name after a relocation such as :lo12: is case-sensitive.
            default -> parse(text.contains(":") ? text : text.toLowerCase(Locale.ROOT));
        };
    }

    private Operand parse(String padded) {
        String text = padded.strip();
        if (text.startsWith("[")) {
            return parseAddress(text);
        }
        if (text.startsWith("{")) {
            return parseRegList(text);
        }
        int comma = text.indexOf(',');
        if (comma >= 0) {
            Matcher shift = requireMatch(SHIFT, text.substring(comma + 1).strip(), "a shift or extension");
            return new Shifted(
                    parse(text.substring(0, comma)),
                    Shift.valueOf(shift.group(1).toUpperCase(Locale.ROOT)),
                    shift.group(2) == null ? 0 : Integer.parseInt(shift.group(2)));
        }
        if (text.contains(":")) {
            return parseSymbol(text);
        }
        if (text.endsWith("]")) {
            Matcher lane = requireMatch(LANE, text, "a lane");
            RegOperand element = register(lane.group(1));
            return new Lane(element.reg(), element.view(), Integer.parseInt(lane.group(2)));
        }
        if (!text.isEmpty() && "#-0123456789".indexOf(text.charAt(0)) >= 0) {
            return text.contains(".") ? parseFloatImmediate(text) : new Imm(integer(text));
        }
        return register(text);
    }

    private Address parseAddress(String text) {
        Matcher matcher = requireMatch(ADDRESS, text, "an address");
        String name = matcher.group(1).strip();
        Operand base = name.startsWith("slot") ? slots.get(name) : register(name);
        if (base == null) {
            throw new SyntaxException(name + " is not declared");
        }
        if (matcher.group(4) != null) {
            if (matcher.group(2) != null) {
                throw createSyntaxError("one offset", text);
            }
            return new Address(base, parse(matcher.group(4)), Address.Mode.POST_INDEX);
        }
        Operand offset = matcher.group(2) == null ? Imm.ZERO : parse(matcher.group(2));
        return new Address(base, offset, matcher.group(3) == null ? Address.Mode.OFFSET : Address.Mode.PRE_INDEX);
    }

    private static RegList parseRegList(String text) {
        Matcher lane = LANE.matcher(text);
        String listText = lane.matches() ? lane.group(1) : text;
        if (!listText.endsWith("}")) {
            throw createSyntaxError("a register list", text);
        }
        List<RegOperand> regs = new ArrayList<>();
        for (String rangeText : listText.substring(1, listText.length() - 1).split(",", -1)) {
            String[] bounds = rangeText.split("-", 2);
            RegOperand first = register(bounds[0].strip());
            regs.add(first);
            int last =
                    bounds.length == 1 ? 0 : register(bounds[1].strip()).reg().index();
            for (int index = first.reg().index() + 1; index <= Math.min(last, PhysReg.V31.index()); index++) {
                regs.add(PhysReg.withIndex(index).as(first.view()));
            }
        }
        return new RegList(
                regs, lane.matches() ? OptionalInt.of(Integer.parseInt(lane.group(2))) : OptionalInt.empty());
    }

    public static RegOperand register(String text) {
        return switch (text) {
            case "sp" -> RegOperand.SP;
            case "fp" -> PhysReg.X29.as(View.X);
            case "lr" -> PhysReg.X30.as(View.X);
            case "wzr" -> PhysReg.ZR.as(View.W);
            case "xzr" -> PhysReg.ZR.as(View.X);
            default -> parseNumberedRegister(text);
        };
    }

    private static RegOperand parseNumberedRegister(String text) {
        boolean isVirtual = text.startsWith("%");
        Matcher matcher = requireMatch(isVirtual ? VIRTUAL_REGISTER : PHYSICAL_REGISTER, text, "a register");
        View width = View.named(matcher.group(1)).orElse(View.Q);
        View view =
                matcher.group(3) == null ? width : View.named(matcher.group(3)).orElse(null);
        int number = Integer.parseInt(matcher.group(2));
        boolean isInt = width.regClass() == RegClass.INT;
        if (view == null || view.regClass() != width.regClass() || (!isVirtual && number > (isInt ? 30 : 31))) {
            throw createSyntaxError("a register", text);
        }
        Reg reg = isVirtual ? new VirtualReg(number, width) : isInt ? PhysReg.x(number) : PhysReg.v(number);
        return reg.as(view);
    }

    static PhysReg parsePhysReg(String text) {
        if (register(text.toLowerCase(Locale.ROOT)).reg() instanceof PhysReg reg && reg.compareTo(PhysReg.SP) < 0) {
            return reg;
        }
        throw createSyntaxError("one of x0 to x30 or v0 to v31", text);
    }

    private static Symbol parseSymbol(String text) {
        Matcher matcher = requireMatch(SYMBOL, text, "a symbol");
        long offset = matcher.group(3) == null ? 0 : integer(matcher.group(4));
        return new Symbol(matcher.group(2), "-".equals(matcher.group(3)) ? -offset : offset, matcher.group(1) != null);
    }

    /** Parses a decimal, octal or hexadecimal integer of up to 64 bits, with an optional {@code #} prefix. */
    public static long integer(String text) {
        String digits = text.startsWith("#") ? text.substring(1) : text;
        boolean isNegative = digits.startsWith("-");
        digits = isNegative ? digits.substring(1) : digits;
        try {
            long magnitude = digits.startsWith("0x") || digits.startsWith("0X")
                    ? Long.parseUnsignedLong(digits.substring(2), 16)
                    : Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10);
            return isNegative ? -magnitude : magnitude;
        } catch (NumberFormatException e) {
            throw createSyntaxError("a number", text);
        }
    }

    private static FloatImm parseFloatImmediate(String text) {
        try {
            return new FloatImm(Double.parseDouble(text.startsWith("#") ? text.substring(1) : text));
        } catch (NumberFormatException e) {
            throw createSyntaxError("a float", text);
        }
    }

    private static Matcher requireMatch(Pattern pattern, String text, String description) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw createSyntaxError(description, text);
        }
        return matcher;
    }

    private static SyntaxException createSyntaxError(String description, String text) {
        return new SyntaxException("expected " + description + " but found '" + text + "'");
    }
}
