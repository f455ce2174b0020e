package sysy.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A text mutator for fuzzing. Most mutations replace whole tokens, so the result passes the lexer. */
final class Mutator {
    private static final Pattern TOKEN = Pattern.compile("[A-Za-z_]\\w*|\\d+|\\S");
    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "3",
            "31",
            "32",
            "64",
            "255",
            "4096",
            "65536",
            "2147483647",
            "2147483648",
            "4294967296",
            "9223372036854775807",
            "99999999999999999999",
            "0x",
            "1.5",
            "1e99");
    private static final List<String> SPECIAL_TOKENS = List.of(
            "",
            "\n",
            "\"",
            "'",
            "\\",
            "(",
            ")",
            "[",
            "]",
            "{",
            "}",
            ",",
            ";",
            ":",
            "%",
            "@",
            "#",
            "!",
            ".",
            "-",
            "/*",
            "//",
            "\0",
            "\uFF0C",
            "\uFF11",
            "\uD83D\uDE00");

    private final Random random;

    Mutator(long seed) {
        random = new Random(seed);
    }

    String mutate(String text) {
        String result = text;
        do {
            result = random.nextInt(4) == 0 ? mutateLines(result) : mutateToken(result);
        } while (random.nextInt(4) == 0);
        return result;
    }

    private String mutateLines(String text) {
        List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
        int index = random.nextInt(lines.size());
        int otherIndex = random.nextInt(lines.size());
        switch (random.nextInt(8)) {
            case 0, 1, 2 -> lines.remove(index);
            case 3 -> lines.add(index, lines.get(index));
            case 4 -> lines.add(index, lines.get(otherIndex));
            case 5 -> Collections.swap(lines, index, otherIndex);
            case 6 ->
                lines.set(
                        index,
                        lines.get(index)
                                .substring(0, random.nextInt(lines.get(index).length() + 1)));
            default -> lines.subList(index, lines.size()).clear();
        }
        return String.join("\n", lines);
    }

    private String mutateToken(String text) {
        List<MatchResult> tokens = TOKEN.matcher(text).results().toList();
        if (tokens.isEmpty()) {
            return text;
        }
        MatchResult token = chooseRandom(tokens);
        int kind = Character.getType(token.group().charAt(0));
        List<MatchResult> sameKindTokens = tokens.stream()
                .filter(candidate -> Character.getType(candidate.group().charAt(0)) == kind)
                .toList();
        String replacement = switch (random.nextInt(8)) {
            case 0 -> "";
            case 1 -> chooseRandom(SPECIAL_TOKENS) + (random.nextBoolean() ? token.group() : "");
            case 2 -> chooseRandom(tokens).group() + " " + token.group();
            case 3, 4 ->
                kind == Character.DECIMAL_DIGIT_NUMBER
                        ? chooseRandom(NUMBERS)
                        : chooseRandom(tokens).group();
            default -> chooseRandom(sameKindTokens).group();
        };
        return text.substring(0, token.start()) + replacement + text.substring(token.end());
    }

    private <T> T chooseRandom(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
