package io.pigeonhole.internal.directory;

import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Preamble;
import io.pigeonhole.layout.ServiceGeometry;
import io.pigeonhole.layout.TopicGeometry;

/** What a directory can be. The name of its mapped file tells which. */
@SuppressWarnings("ImmutableEnumChecker") // a preamble is a record of a string and a number
public enum Kind {
    MAILBOX("mailbox", "slots", Geometry.PREAMBLE),
    SERVICE("service", "cells", ServiceGeometry.PREAMBLE),
    TOPIC("topic", "ring", TopicGeometry.PREAMBLE),
    ;

    public final String noun;
    final String fileName;
    final Preamble preamble;

    Kind(String noun, String fileName, Preamble preamble) {
        this.noun = noun;
        this.fileName = fileName;
        this.preamble = preamble;
    }
}
