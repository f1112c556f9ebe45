package io.pigeonhole.cli.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.Message;
import io.pigeonhole.UnreadMessage;
import io.pigeonhole.cli.console.Output;
import java.io.IOException;
import java.util.Arrays;

/** A message as the line of JSON that peek, receive and subscribe write, and that {@link JsonLine} reads. */
final class MessageJson implements Output.JsonValue {
    private final int slot;
    private final String name;
    private final long position;
    private final int tag;
    private final int length;
    private final boolean delivered;

    /** Shorter than the length if a peek cut it. */
    private final byte[] payload;

    MessageJson(UnreadMessage message) {
        slot = message.slot();
        name = message.senderName();
        position = message.position();
        tag = message.tag();
        length = message.length();
        delivered = message.wasDelivered();
        payload = message.toByteArray();
    }

    MessageJson(Message message) {
        slot = message.slot();
        name = message.senderName();
        position = message.position();
        tag = message.tag();
        length = message.length();
        delivered = message.mayBeRepeat();
        payload = message.toByteArray();
    }

    @Override
    public void writeTo(JsonGenerator json) throws IOException {
        String text = new String(payload, UTF_8);
        json.writeStartObject();
        json.writeNumberField("slot", slot);
        json.writeStringField("name", name);
        json.writeNumberField("position", position);
        json.writeNumberField("tag", tag);
        json.writeNumberField("length", length);
        json.writeBooleanField("delivered", delivered);
        json.writeStringField("text", Arrays.equals(text.getBytes(UTF_8), payload) ? text : null);
        json.writeBinaryField("base64", payload);
        json.writeEndObject();
    }
}
