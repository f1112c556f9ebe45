package io.pigeonhole.cli.mailbox;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.cli.console.Failure;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"text":"hi"}                                  | 9 hi
            {"text":"","tag":16777215}                     | '16777215 '
            {"tag":7.0,"text":null,"base64":"aGk="}        | 7 hi
            {"tag":null,"text":"hi","base64":null}         | 9 hi
            {"text":"edited","length":2,"slot":3}          | 9 edited
            """)
    void reads(String line, String expected) throws IOException {
        assertEquals(expected, read(line.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{"text":"hi"}]                                | not a JSON object
            {                                              | ends before
            {"text":"hi"                                   | ends before
            {"text":"a"}{"text":"b"}                       | more follows
            {"text":"a","text":"b"}                        | Duplicate field
            {"tag":1}                                      | neither
            {"tga":1,"text":"hi"}                          | "tga" is not a field
            {"tag":16777216,"text":"hi"}                   | from 0 to 16777215
            {"tag":-1,"text":"hi"}                         | from 0 to 16777215
            {"tag":1.5,"text":"hi"}                        | whole number
            {"tag":"1","text":"hi"}                        | without quotes
            {"text":{"a":1}}                               | must be a string
            {"text":"\\ud800"}                             | surrogate
            {"base64":"a b"}                               | not Base64
            {"text":"ho","base64":"aGk="}                  | differ
            {"length":300,"text":"hi","base64":"aGk="}     | without --max-bytes
            """)
    void refuses(String line, String words) {
        assertRefused(line.getBytes(UTF_8), words);
    }

    @Test
    void refusesAnotherEncoding() {
        assertRefused("{\"text\":\"hi\"}".getBytes(UTF_16), "save the input as UTF-8");
    }

    @Test
    void aByteOrderMarkAloneIsABlankLine() throws IOException {
        assertEquals("blank", read("\uFEFF".getBytes(UTF_8)));
    }

    private static void assertRefused(byte[] line, String words) {
        String said = assertThrows(Failure.class, () -> read(line)).line();
        assertTrue(said.contains(words), said);
    }

    private static String read(byte[] bytes) throws IOException {
        JsonLine line = JsonLine.parse(bytes, 0, bytes.length, 9);
        return line == null ? "blank" : line.tag() + " " + new String(line.payload(), UTF_8);
    }
}
