package sysy.grader.report;

import com.samskivert.mustache.Mustache;
import java.util.Map;
import sysy.util.FileUtils;

/**
 * Renders the Mustache templates in {@code pages/}. Every value is escaped, and a page may neither run scripts nor
 * load external resources.
 */
public final class HtmlTemplate {
    private HtmlTemplate() {}

    /** Returns the page that {@code template} renders from {@code model}, which is a record or a map. */
    public static String render(String template, String title, Object model) {
        String body = Mustache.compiler()
                .emptyStringIsFalse(true)
                .compile(FileUtils.readResource("grader/pages/" + template + ".html"))
                .execute(model);
        return Mustache.compiler()
                .compile(FileUtils.readResource("grader/pages/frame.html"))
                .execute(Map.of("title", title, "body", body));
    }
}
