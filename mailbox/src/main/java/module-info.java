/** Messages between processes on one host, through shared memory. Start at {@link io.pigeonhole.Mailbox}. */
// Agrona names itself in its manifest, and the binder and the journal are compiled after this module.
@SuppressWarnings({"module", "requires-automatic", "requires-transitive-automatic"})
module io.pigeonhole {
    requires transitive org.agrona;
    requires io.pigeonhole.layout;
    requires static java.management;
    requires static org.jspecify;

    exports io.pigeonhole;
    exports io.pigeonhole.call;
    exports io.pigeonhole.topic;
    exports io.pigeonhole.testkit;
    exports io.pigeonhole.window;
    exports io.pigeonhole.agrona;
    exports io.pigeonhole.group;
    exports io.pigeonhole.internal.message to
            io.pigeonhole.journal;
    exports io.pigeonhole.internal.monitor to
            io.pigeonhole.micrometer;
}
