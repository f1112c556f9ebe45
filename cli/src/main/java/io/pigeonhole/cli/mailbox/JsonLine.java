package io.pigeonhole.cli.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Reads a tag and a payload from a line that {@link MessageJson} or a person wrote. It never guesses. */
final class JsonLine {
    private static final String EXAMPLE = "write one object on each line, such as {\"tag\":7,\"text\":\"buy 100\"}";
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE) // the line's length is limited already
                    .build())
            .build();

    private int tag;
    private byte @Nullable [] text;
    private byte @Nullable [] base64;
    private int length = -1;

    private JsonLine(int defaultTag) {
        tag = defaultTag;
    }

    /** The longest line that such a payload needs: six bytes a byte in the text, two in base64, and the other fields. */
    static int maxLineBytes(int maxPayloadBytes) {
        return (int) Math.min(8L * maxPayloadBytes + 4096, 1 << 30);
    }

    /**
     * Returns null for a blank line.
     *
     * @throws Failure that says what is wrong with the line
     */
    static @Nullable JsonLine parse(byte[] bytes, int offset, int length, int defaultTag) throws IOException {
        try (JsonParser json = FACTORY.createParser(decode(ByteBuffer.wrap(bytes, offset, length)))) {
            if (json.nextToken() == null) {
                return null;
            } else if (!json.isExpectedStartObjectToken()) {
                throw new Failure("it is not a JSON object; " + EXAMPLE);
            }
            JsonLine line = new JsonLine(defaultTag);
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                line.read(field, json);
            }
            if (json.nextToken() != null) {
                throw new Failure("more follows its object; " + EXAMPLE);
            }
            return line;
        } catch (JsonEOFException e) {
            throw new Failure("it ends before its object does; " + EXAMPLE);
        } catch (JsonProcessingException e) {
            String why = e.getOriginalMessage().replaceFirst("(?s)(:| \\((start marker|for )).*", "");
            throw new Failure("it is not JSON (" + why + "); " + EXAMPLE);
        }
    }

    int tag() {
        return tag;
    }

    /** @throws Failure if the line has no payload, or its fields disagree about it */
    byte[] payload() {
        if (base64 == null) {
            if (text == null) {
                throw new Failure("it has neither \"text\" nor \"base64\"; " + EXAMPLE);
            }
            return text;
        } else if (text != null && !Arrays.equals(text, base64)) {
            throw new Failure("its \"text\" and \"base64\" differ; remove the one that is out of date");
        } else if (length >= 0 && length != base64.length) {
            throw new Failure("its \"length\" is " + length + " but its \"base64\" has " + base64.length
                    + " bytes; peek without --max-bytes, or remove \"length\" if you changed the payload");
        }
        return base64;
    }

    private void read(String field, JsonParser json) throws IOException {
        boolean absent = json.nextToken() == JsonToken.VALUE_NULL;
        switch (field) {
            case "tag" -> tag = absent ? tag : number(field, json, Sender.MAX_TAG);
            case "length" -> length = absent ? -1 : number(field, json, Integer.MAX_VALUE);
            case "text" -> text = absent ? null : fromText(string(field, json));
            case "base64" -> base64 = absent ? null : fromBase64(string(field, json));
            case "slot", "name", "position", "delivered" -> json.skipChildren(); // they tell where it was
            default ->
                throw new Failure("\"" + field + "\" is not a field of a message; use \"text\" or \"base64\", and"
                        + " \"tag\". To send the lines as they are, leave --json out");
        }
    }

    private static String decode(ByteBuffer bytes) {
        try {
            String line = UTF_8.newDecoder().decode(bytes).toString();
            return line.startsWith(BYTE_ORDER_MARK) ? line.substring(1) : line;
        } catch (CharacterCodingException e) {
            throw new Failure("it is not UTF-8; save the input as UTF-8");
        }
    }

    private static int number(String field, JsonParser json, int max) throws IOException {
        double value = json.currentToken().isNumeric() ? json.getDoubleValue() : Double.NaN;
        if (value < 0 || value > max || value != Math.rint(value)) {
            throw new Failure("its \"" + field + "\" must be a whole number from 0 to " + max + ", without quotes");
        }
        return (int) value;
    }

    private static String string(String field, JsonParser json) throws IOException {
        if (!json.hasToken(JsonToken.VALUE_STRING)) {
            throw new Failure("its \"" + field + "\" must be a string, in quotes");
        }
        return json.getText();
    }

    private static byte[] fromText(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new Failure("its \"text\" has half of a surrogate pair; give such bytes as \"base64\"");
        }
        return text.getBytes(UTF_8);
    }

    private static byte[] fromBase64(String text) {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw new Failure("its \"base64\" is not Base64 (" + e.getMessage() + "); give plain text as \"text\"");
        }
    }
}
