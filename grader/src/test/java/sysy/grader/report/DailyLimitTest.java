package sysy.grader.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.OffsetDateTime;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sysy.grader.util.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Simulates Gradescope: each result is added to the next submission's metadata, where only the latest entry has
 * results.
 */
class DailyLimitTest {
    private static final OffsetDateTime START = OffsetDateTime.parse("2027-03-01T09:00:00.123456-08:00");

    private final ObjectNode metadata = Json.createObject();
    private final ArrayNode previousSubmissions = metadata.putArray("previous_submissions");
    private int perDay = 1;

    private static ObjectNode parse(String text) {
        return (ObjectNode) new ObjectMapper().readTree(text);
    }

    private static ObjectNode createResults(double score) {
        return parse("""
                {"score": %s, "extra_data": {"public_score": 60},
                 "tests": [{"name": "public", "visibility": "visible"}, {"name": "hidden", "visibility": "after_published"}]}
                """.formatted(score));
    }

    /** Returns the refusal, or {@code resultsIfGraded} with the history. */
    private ObjectNode submit(int hour, ObjectNode resultsIfGraded) {
        metadata.put("created_at", START.plusHours(hour).toString());
        ObjectNode results = parse(DailyLimit.findRefusal(metadata, perDay)
                .orElseGet(() -> DailyLimit.addHistory(resultsIfGraded, metadata, perDay)));
        addEntry(hour, results.get("score").asDouble(), false).set("results", results);
        return results;
    }

    private ObjectNode addEntry(int hour, double score, boolean isPlatformError) {
        previousSubmissions.forEach(entry -> ((ObjectNode) entry).remove("results"));
        return previousSubmissions
                .addObject()
                .put("submission_time", START.plusHours(hour).toString())
                .put("score", score)
                .put("autograder_error", isPlatformError);
    }

    private void assertGraded(int hour, double score) {
        JsonNode results = submit(hour, createResults(score));
        assertFalse(results.at("/extra_data/ungraded").asBoolean(false), results.toString());
    }

    private JsonNode assertRefused(int hour, int expectedScore) {
        JsonNode results = submit(hour, createResults(99));
        assertEquals(expectedScore, results.get("score").asDouble(), results.toString());
        assertTrue(results.at("/extra_data/ungraded").asBoolean(false));
        assertTrue(
                results.findValuesAsString("visibility").stream().anyMatch(value -> !value.equals("visible")),
                "Gradescope shows the total unless a test is hidden: " + results);
        assertFalse(results.get("output").asString().contains(expectedScore + ".0"));
        return results;
    }

    @Test
    void everyRefusalKeepsTheScoreAndTheTests() {
        assertGraded(0, 80);
        for (int hour = 1; hour <= 3; hour++) {
            JsonNode results = assertRefused(hour, 80);
            assertEquals(createResults(80).get("tests"), results.get("tests"));
            assertEquals(60, results.at("/extra_data/public_score").asInt());
        }
    }

    @Test
    void refusalsDoNotCount() {
        perDay = 2;
        assertGraded(0, 70);
        assertGraded(10, 80);
        assertRefused(20, 80);
        assertRefused(21, 80);
        assertRefused(22, 80);
        addEntry(23, 0, true);
        assertGraded(25, 85);
        assertRefused(26, 85);
        assertGraded(35, 90);
    }

    @Test
    void platformErrorsDoNotCountAndKeepTheScore() {
        addEntry(0, 0, true);
        addEntry(1, 0, true).putObject("results");
        assertGraded(2, 80);
        addEntry(3, 0, true).putNull("results");
        assertRefused(4, 80);
        assertRefused(5, 80);
        assertGraded(27, 90);
    }

    @Test
    void failuresOfTheGraderDoNotCount() {
        perDay = 2;
        assertGraded(0, 80);
        for (int hour = 1; hour <= 3; hour++) {
            assertEquals(
                    0,
                    submit(hour, parse(Gradescope.printUnfinished()))
                            .get("score")
                            .asDouble());
        }
        assertGraded(4, 85);
        assertRefused(5, 85);
    }

    @Test
    void zeroScoreCountsAndIsKept() {
        perDay = 2;
        assertGraded(0, 80);
        assertGraded(1, 0);
        assertRefused(2, 0);
    }

    @Test
    void laterSubmissionsDoNotAffectARegrade() {
        assertGraded(5, 80);
        metadata.put("created_at", START.toString());
        assertEquals(Optional.empty(), DailyLimit.findRefusal(metadata, perDay));
    }
}
