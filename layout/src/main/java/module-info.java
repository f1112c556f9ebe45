/** The bytes of a mailbox and the protocol on them. Internal to Pigeonhole: not an API. */
@SuppressWarnings({"module", "requires-automatic"}) // io.pigeonhole is compiled after this module
module io.pigeonhole.layout {
    requires jdk.unsupported;
    requires org.agrona;
    requires static org.jspecify;

    exports io.pigeonhole.layout to
            io.pigeonhole;
    exports io.pigeonhole.protocol.call to
            io.pigeonhole;
    exports io.pigeonhole.protocol to
            io.pigeonhole;
    exports io.pigeonhole.protocol.group to
            io.pigeonhole;
    exports io.pigeonhole.protocol.topic to
            io.pigeonhole;
}
