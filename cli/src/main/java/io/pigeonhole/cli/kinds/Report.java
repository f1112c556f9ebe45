package io.pigeonhole.cli.kinds;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;

/** One look at a directory. */
public interface Report {
    /** What {@code stat} prints. */
    List<String> lines();

    /** Its row in {@code list}, under {@link Kind#headings}. */
    List<Object> row();

    /** Writes one object, which starts with {@code name}, {@code path} and {@code kind}. */
    void writeJson(JsonGenerator json) throws IOException;
}
