package io.pigeonhole.cli.kinds;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;

/** One look at a mailbox, or at something of another {@link Kind}. */
public interface Report {
    /** What {@code stat} prints. */
    List<String> lines(Trend trend);

    /** Its row in {@code list}, under the headings of its kind. */
    List<Object> row();

    /** Writes one object, which starts with {@code name}, {@code path} and, unless it is a mailbox, {@code kind}. */
    void writeJson(JsonGenerator json, Trend trend) throws IOException;
}
