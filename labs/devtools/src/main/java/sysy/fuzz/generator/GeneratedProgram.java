package sysy.fuzz.generator;

/**
 * A generated program and its standard input.
 *
 * @param program the source text, which the constructor reindents by brace depth and strips of blank lines
 * @param input one line for each input call, in source order
 */
public record GeneratedProgram(String program, String input) {
    public GeneratedProgram {
        StringBuilder text = new StringBuilder();
        int depth = 0;
        for (String line : program.lines().map(String::strip).toList()) {
            if (!line.isEmpty()) {
                depth -= line.startsWith("}") ? 1 : 0;
                text.append("  ".repeat(Math.max(0, depth))).append(line).append('\n');
                depth += line.endsWith("{") ? 1 : 0;
            }
        }
        program = text.toString();
    }
}
