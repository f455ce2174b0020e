package sysy.grader.report;

import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sysy.grader.util.Json;
import sysy.util.CommandException;
import sysy.util.TextFormat;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rubric's limit on submissions to Gradescope.
 *
 * <p>The metadata has {@code results} for the latest previous submission only, and a platform error leaves none. Earlier
 * refusals are therefore found by replaying the limit over the submission times. Failures of the grader cannot be
 * replayed, so each result passes their times on in {@code extra_data}.
 */
public final class DailyLimit {
    private static final String UNGRADED_TIMES = "ungraded_submission_times";

    /** The previous submissions that got a grade and those that did not, oldest first, without platform errors. */
    private record History(List<JsonNode> graded, List<JsonNode> ungraded) {}

    private DailyLimit() {}

    /**
     * The results to show in place of a grade, if {@code maxPerDay} submissions were graded in the preceding 24 hours. Times
     * are counted from {@code created_at}, so a regrade gives the same answer.
     */
    public static Optional<String> findRefusal(JsonNode metadata, int maxPerDay) {
        History history = replayHistory(metadata, maxPerDay);
        List<JsonNode> recent = selectLastDay(history.graded(), parseTime(metadata, "created_at"));
        if (recent.size() < maxPerDay) {
            return Optional.empty();
        }
        ObjectNode results = restoreResults(getScoredSubmissions(metadata));
        String explanation =
                "This submission was not graded: the limit is " + TextFormat.formatCount(maxPerDay, "submission")
                        + " in 24 hours. It keeps the score of your last graded submission. The next can be graded after "
                        + getTime(recent.get(recent.size() - maxPerDay)).plusDays(1) + ".";
        putHistory(results, history);
        return Optional.of(
                Gradescope.printUngraded(results, results.path("score").asDouble(), explanation));
    }

    /** Returns {@code results} with the times of the previous submissions that must not count against the limit. */
    public static String addHistory(ObjectNode results, JsonNode metadata, int maxPerDay) {
        ObjectNode copy = results.deepCopy();
        putHistory(copy, replayHistory(metadata, maxPerDay));
        return Json.serialize(copy);
    }

    private static void putHistory(ObjectNode results, History history) {
        ArrayNode times = results.withObjectProperty("extra_data").putArray(UNGRADED_TIMES);
        history.ungraded().forEach(submission -> times.add(getTime(submission).toString()));
    }

    private static History replayHistory(JsonNode metadata, int maxPerDay) {
        List<JsonNode> submissions = getScoredSubmissions(metadata);
        Set<String> ungradedTimes = submissions.stream()
                .flatMap(submission ->
                        submission.at("/results/extra_data/" + UNGRADED_TIMES).valueStream())
                .map(JsonNode::asString)
                .collect(Collectors.toSet());
        History history = new History(new ArrayList<>(), new ArrayList<>());
        for (JsonNode submission : submissions) {
            OffsetDateTime time = getTime(submission);
            boolean isGraded = submission.path("results").isEmpty()
                    ? !ungradedTimes.contains(time.toString())
                            && selectLastDay(history.graded(), time).size() < maxPerDay
                    : !isMarkedUngraded(submission);
            (isGraded ? history.graded() : history.ungraded()).add(submission);
        }
        return history;
    }

    /** The earlier score, with its tests if the metadata still has them. A refusal repeats both, so it is a source too. */
    private static ObjectNode restoreResults(List<JsonNode> submissions) {
        ObjectNode results = Json.createObject().put("score", 0.0);
        for (JsonNode submission : submissions) {
            double score = submission.path("score").asDouble();
            if (submission.path("results") instanceof ObjectNode earlier
                    && !earlier.path("tests").isEmpty()) {
                results = earlier.deepCopy().put("score", score);
            } else if (score != 0 && score != results.path("score").asDouble()) {
                // A 0 without tests may be what a failure of the grader left, so it replaces no score.
                results = Json.createObject().put("score", score);
            }
        }
        if (results.path("tests").isEmpty()) {
            // The score includes the hidden cases, and Gradescope shows it to the student unless a test is hidden.
            results.putArray("tests")
                    .addObject()
                    .put("name", "Score of the last graded submission")
                    .put("score", results.path("score").asDouble())
                    .put("status", "passed")
                    .put("visibility", "hidden");
        }
        return results;
    }

    /** The submissions before this one that have a score and no {@code autograder_error}, oldest first. */
    private static List<JsonNode> getScoredSubmissions(JsonNode metadata) {
        OffsetDateTime createdAt = parseTime(metadata, "created_at");
        return metadata.path("previous_submissions")
                .valueStream()
                .filter(submission -> !submission.path("autograder_error").asBoolean(false))
                .filter(submission -> !submission.path("score").isNull()
                        && !Double.isNaN(submission.path("score").asDouble(Double.NaN)))
                .filter(submission -> !getTime(submission).isAfter(createdAt))
                .sorted(Comparator.comparing(DailyLimit::getTime))
                .toList();
    }

    private static List<JsonNode> selectLastDay(List<JsonNode> submissions, OffsetDateTime end) {
        return submissions.stream()
                .filter(submission -> getTime(submission).isAfter(end.minusDays(1)))
                .toList();
    }

    private static boolean isMarkedUngraded(JsonNode submission) {
        return submission.at("/results/extra_data/" + Gradescope.UNGRADED).asBoolean(false);
    }

    private static OffsetDateTime getTime(JsonNode submission) {
        return parseTime(submission, "submission_time");
    }

    private static OffsetDateTime parseTime(JsonNode parent, String key) {
        try {
            return OffsetDateTime.parse(parent.path(key).asString(""));
        } catch (DateTimeParseException e) {
            throw new CommandException("the metadata's " + key + " is '" + e.getParsedString()
                    + "', but must be a time such as 2027-03-02T10:00:00-08:00");
        }
    }
}
