/** Chronicle Bytes views of messages and claims. Start at {@link io.pigeonhole.chronicle.BytesViews}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Chronicle names itself in its manifests
module io.pigeonhole.chronicle {
    requires transitive io.pigeonhole;
    requires transitive chronicle.bytes;
    requires transitive chronicle.core;
    requires static org.jspecify;

    // Chronicle uses these, and as an automatic module cannot say so.
    requires java.logging;
    requires java.management;
    requires java.naming;
    requires jdk.unsupported;
    requires org.slf4j;

    exports io.pigeonhole.chronicle;
}
