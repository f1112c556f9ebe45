package io.pigeonhole.aeron;

import io.aeron.ChannelUri;
import io.aeron.CommonContext;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where one end of a bridge listens, where the other end is, and which media driver it uses. Immutable. */
public final class BridgeOptions {
    private static final int DEFAULT_STREAM = 7400;

    final String listen;
    final String peer;
    final int stream;
    final @Nullable Path driver;
    final String name;

    private BridgeOptions(String listen, String peer, int stream, @Nullable Path driver, String name) {
        this.listen = listen;
        this.peer = peer;
        this.stream = stream;
        this.driver = driver;
        this.name = Objects.requireNonNull(name, "name");
    }

    /**
     * Gives the two addresses, which the other end gives the other way round. Each is a host and a UDP port, as in
     * {@code 10.0.0.1:7400} or {@code [::1]:7400}, or a whole Aeron channel.
     *
     * @param listen an address of this host. The end binds no other, unless the peer's channel names an interface
     * @param peer the address on which the other end listens
     * @return options with an embedded media driver and streams 7400 and 7401
     * @throws IllegalArgumentException if an address has neither form
     */
    public static BridgeOptions of(String listen, String peer) {
        ChannelUri here = channel(listen);
        ChannelUri there = channel(peer);
        String endpoint = here.get(CommonContext.ENDPOINT_PARAM_NAME);
        if (endpoint != null && there.isUdp() && !there.containsKey(CommonContext.INTERFACE_PARAM_NAME)) {
            // Or the socket that sends, and that takes Aeron's replies, would be bound to every address.
            String host = endpoint.substring(0, endpoint.lastIndexOf(':'));
            there.put(CommonContext.INTERFACE_PARAM_NAME, here.get(CommonContext.INTERFACE_PARAM_NAME, host));
        }
        return new BridgeOptions(here.toString(), there.toString(), DEFAULT_STREAM, null, "bridge");
    }

    /**
     * Uses a media driver that is running, in place of an embedded one.
     *
     * @param directory that driver's {@code aeron.dir}
     * @return a copy with this option
     */
    public BridgeOptions withDriver(Path directory) {
        return new BridgeOptions(listen, peer, stream, Objects.requireNonNull(directory, "directory"), name);
    }

    /**
     * Sets the Aeron streams, so that several bridges can share a port of one driver. Both ends give the same.
     *
     * @param stream the id of the stream for messages; the next id is for acknowledgements
     * @return a copy with this option
     */
    public BridgeOptions withStream(int stream) {
        return new BridgeOptions(listen, peer, stream, driver, name);
    }

    /**
     * Sets the name under which the end subscribes to a topic. Two bridges from one topic need two names.
     *
     * @param name the subscriber's name, and its cursor's if it is lossless; "bridge" by default
     * @return a copy with this option
     */
    public BridgeOptions withName(String name) {
        return new BridgeOptions(listen, peer, stream, driver, name);
    }

    private static ChannelUri channel(String address) {
        boolean isChannel = address.startsWith("aeron:");
        ChannelUri channel = isChannel ? ChannelUri.parse(address) : ChannelUri.parse("aeron:udp");
        if (!isChannel) {
            channel.put(CommonContext.ENDPOINT_PARAM_NAME, address);
        }
        String endpoint = channel.get(CommonContext.ENDPOINT_PARAM_NAME);
        if (endpoint != null && !isEndpoint(endpoint)) {
            throw new IllegalArgumentException("'" + address + "' is not a host and a port from 1 to 65535, such as"
                    + " 10.0.0.1:7400, nor an Aeron channel with one");
        }
        return channel;
    }

    private static boolean isEndpoint(String text) {
        return text.matches("([\\w.-]+|\\[[\\w:.%]+]):[1-9]\\d{0,4}")
                && Integer.parseInt(text.substring(text.lastIndexOf(':') + 1)) <= 65_535;
    }
}
