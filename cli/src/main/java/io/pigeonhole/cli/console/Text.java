package io.pigeonhole.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.Locale;

/** Shows names and payloads as text that cannot break a line, move the cursor or reorder what stands around it. */
public final class Text {
    private static final HexFormat HEX = HexFormat.of();
    private static final int ZERO_WIDTH_NON_JOINER = 0x200C;
    private static final int ZERO_WIDTH_JOINER = 0x200D;

    private Text() {}

    /** Escapes backslashes too, so that different texts never look the same. */
    public static String escape(String text) {
        return oneLine(text.replace("\\", "\\\\"));
    }

    /** Reads the bytes as UTF-8, and shows in hexadecimal those that are not. */
    public static String escape(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        StringBuilder text = new StringBuilder();
        while (in.hasRemaining()) {
            CoderResult result = decoder.decode(in, decoded.clear(), true);
            text.append(escape(decoded.flip().toString()));
            if (result.isError()) {
                text.append("\\x").append(HEX.toHexDigits(in.get()));
            }
        }
        return text.toString();
    }

    /** Escapes control characters alone, so that what has been escaped already stays as it is. */
    public static String oneLine(String text) {
        StringBuilder line = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (c) {
                case '\n' -> line.append("\\n");
                case '\r' -> line.append("\\r");
                case '\t' -> line.append("\\t");
                default -> {
                    if (isVisible(c)) {
                        line.appendCodePoint(c);
                    } else if (c < 0x80) {
                        line.append("\\x").append(HEX.toHexDigits((byte) c));
                    } else {
                        line.append("\\u{").append(Integer.toHexString(c)).append('}');
                    }
                }
            }
        });
        return line.toString();
    }

    /** A sender's name in a column, where an empty one would leave a gap. */
    public static String name(String name) {
        return name.isEmpty() ? "-" : escape(name);
    }

    public static String count(long count, String noun) {
        return format("%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** Formats the same way in every locale. */
    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    public static String format(String format, Object... args) {
        return String.format(Locale.ROOT, format, args);
    }

    private static boolean isVisible(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> false;
            case Character.FORMAT ->
                c == ZERO_WIDTH_NON_JOINER || c == ZERO_WIDTH_JOINER; // scripts and emoji need them
            default -> true;
        };
    }
}
