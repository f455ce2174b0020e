package sysy.grader.batch;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sysy.util.CommandException;

/** The partition of a batch that one machine grades, written as in {@code 2/5}. {@code index} is 1-based. */
public record Shard(int index, int count) {
    public static final Shard ALL = new Shard(1, 1);

    public static Shard parse(String text) {
        Matcher matcher = Pattern.compile("(\\d{1,6})/(\\d{1,6})").matcher(text);
        Shard shard = matcher.matches()
                ? new Shard(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)))
                : null;
        if (shard == null || shard.index < 1 || shard.index > shard.count) {
            throw new CommandException("--shard is i/n with i from 1 to n, not '" + text + "'");
        }
        return shard;
    }

    public <T> List<T> selectItems(List<T> items) {
        return IntStream.range(0, items.size())
                .filter(i -> i % count == index - 1)
                .mapToObj(items::get)
                .toList();
    }
}
