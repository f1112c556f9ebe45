package io.pigeonhole.release;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Sender;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

class InliningTest {
    /** HotSpot's default for {@code -XX:FreqInlineSize}. */
    private static final int LARGEST_INLINED = 325;

    @Test
    void sendersWriteIsTooLargeToBeInlined() {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        String classFile = Sender.class.getResource("Sender.class").toString();
        ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-p", "-c", classFile);
        String write = listing.toString().split(" long write\\(", -1)[1].split("\\R\\R", -1)[0];
        int lastInstruction = Pattern.compile("(?m)^ +(\\d+): ")
                .matcher(write)
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)))
                .max()
                .orElseThrow();
        assertTrue(lastInstruction >= LARGEST_INLINED, "it ends at " + lastInstruction + "; see its comment");
    }
}
