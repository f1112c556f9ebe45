package io.pigeonhole.cli.console;

import java.util.HexFormat;

/** Shows bytes sixteen to a line: their offset, their values, and those that are printable ASCII. */
public final class HexDump {
    private static final int LINE_BYTES = 16;
    private static final HexFormat HEX = HexFormat.ofDelimiter(" ");

    private HexDump() {}

    public static void write(byte[] bytes, String indent, Output out) {
        for (int from = 0; from < bytes.length; from += LINE_BYTES) {
            int to = Math.min(from + LINE_BYTES, bytes.length);
            StringBuilder ascii = new StringBuilder();
            for (int i = from; i < to; i++) {
                ascii.append(bytes[i] >= ' ' && bytes[i] <= '~' ? (char) bytes[i] : '.');
            }
            out.line(Text.format("%s%08x  %-47s  |%s|", indent, from, HEX.formatHex(bytes, from, to), ascii));
        }
    }
}
