package sysy.mir.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sysy.aarch64.Effect;
import sysy.aarch64.Opcode;
import sysy.aarch64.OperandParser;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Syntax;
import sysy.aarch64.SyntaxException;
import sysy.mir.Instr;
import sysy.mir.Linkage;
import sysy.mir.Notes;
import sysy.mir.Region;

/** Parses one line of a block: an instruction, its implicit operands ({@link Linkage}) and its metadata. */
final class InstrParser {
    private static final int MAX_ID = 100_000_000;
    private static final Pattern INSTR_WITH_LINKAGE = Pattern.compile("([^(]+)\\(([^)]*)\\)(.*)");

    private InstrParser() {}

    static Instr parse(String line, OperandParser operandParser) {
        int semicolon = line.indexOf(';');
        String code = semicolon < 0 ? line : line.substring(0, semicolon);
        Notes notes = semicolon < 0 ? Notes.NONE : parseNotes(new MirLexer(line.substring(semicolon + 1)));
        Matcher matcher = INSTR_WITH_LINKAGE.matcher(code);
        boolean hasLinkage = code.indexOf('(') >= 0 && matcher.matches();
        Syntax.Parsed parsed = Syntax.parse(hasLinkage ? matcher.group(1) : code, operandParser);
        Opcode opcode = parsed.opcode();
        if (hasLinkage != (opcode.has(Effect.CALLS) || opcode.has(Effect.EXITS))) {
            throw new SyntaxException(
                    "calls and returns, and nothing else, list the registers that they read: bl f(w0), ret()");
        }
        return new Instr(opcode, parsed.operands(), hasLinkage ? parseLinkage(opcode, matcher) : Linkage.NONE, notes);
    }

    private static Linkage parseLinkage(Opcode opcode, Matcher matcher) {
        List<RegOperand> inputs = OperandParser.split(matcher.group(2)).stream()
                .map(OperandParser::register)
                .toList();
        MirLexer lexer = new MirLexer(matcher.group(3));
        List<RegOperand> outputs =
                lexer.accept("->") ? List.of(OperandParser.register(lexer.nextToken("a register"))) : List.of();
        PhysRegs clobbers =
                lexer.accept("clobbers") ? PhysRegs.parse(lexer.nextToken("registers")) : Linkage.usualClobbers(opcode);
        PhysRegs kept = lexer.accept("keeps") ? PhysRegs.parse(lexer.nextToken("registers")) : PhysRegs.NONE;
        lexer.expectEnd();
        return new Linkage(inputs, outputs, clobbers, kept);
    }

    private static Notes parseNotes(MirLexer lexer) {
        Notes notes = Notes.NONE;
        while (lexer.hasNext()) {
            String key = lexer.nextToken("a note");
            notes = switch (key) {
                case "id" -> notes.withId(lexer.parseNonNegativeInt(MAX_ID));
                case "line" -> notes.withLine(lexer.parseNonNegativeInt(Integer.MAX_VALUE));
                case "in" -> notes.withRegion(parseRegion(lexer.nextToken("a region")));
                case "taken" -> notes.withTaken(lexer.parseProbability());
                default ->
                    throw new SyntaxException("'" + key + "' is not id, line, in or taken; a comment starts with //");
            };
        }
        return notes;
    }

    private static Region parseRegion(String token) {
        String[] parts = token.split(":", 2);
        return new Region(MirLexer.parseEnum(parts[0], Region.Kind.values()), parts.length > 1 ? parts[1] : "");
    }
}
