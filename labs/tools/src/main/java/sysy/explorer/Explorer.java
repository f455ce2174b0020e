package sysy.explorer;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.ObjectMapper;

/** Renders the explorer page: one self-contained HTML file with inline styles, scripts and data. */
public final class Explorer {
    private static final List<String> SCRIPTS =
            List.of("page", "code", "passes", "flow", "allocation", "interference", "frame", "schedule");

    private Explorer() {}

    public static String renderPage(ExplorerInput input) {
        try {
            // Escaping "<" prevents user text in the JSON from closing its script element.
            String data = new ObjectMapper()
                    .writeValueAsString(new PageModelBuilder(input).buildPage())
                    .replace("<", "\\u003c");
            StringBuilder scripts = new StringBuilder();
            for (String name : SCRIPTS) {
                scripts.append(readResource(name + ".js"));
            }
            return readResource("page.html").formatted(readResource("page.css"), data, scripts);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String readResource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Explorer.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
