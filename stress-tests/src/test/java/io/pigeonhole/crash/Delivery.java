package io.pigeonhole.crash;

import io.pigeonhole.Message;

/** A whole message that a handler saw. */
record Delivery(String sender, int number, boolean mayBeRepeat) {
    static Delivery of(Message message) {
        return new Delivery(message.senderName(), Letters.read(message), message.mayBeRepeat());
    }

    static Delivery parse(String note) {
        String[] words = note.split(" ", -1);
        return new Delivery(words[0], Integer.parseInt(words[1]), Boolean.parseBoolean(words[2]));
    }

    String toNote() {
        return sender + " " + number + " " + mayBeRepeat;
    }

    String id() {
        return sender + number;
    }
}
