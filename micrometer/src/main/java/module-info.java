/** Micrometer meters for mailboxes, services and topics. Start at {@link io.pigeonhole.micrometer.PigeonholeMetrics}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Micrometer names itself in its manifest
module io.pigeonhole.micrometer {
    requires io.pigeonhole;
    requires transitive micrometer.core;
    requires static org.jspecify;

    exports io.pigeonhole.micrometer;
}
