package io.pigeonhole.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Path;

/** One thread serves a socket and two mailboxes, and sleeps in one {@code Selector} until any of them has something. */
public final class OneSelector {
    private static final int ROUNDS = 3;

    private OneSelector() {}

    public static void main(String[] args) throws IOException {
        Stage stage = new Stage();
        try (Selector selector = Selector.open();
                DatagramChannel socket = DatagramChannel.open().bind(loopback(0));
                Mailbox orderBox = Mailbox.open(stage.path("orders"));
                Mailbox quoteBox = Mailbox.open(stage.path("quotes"));
                Receiver orders = orderBox.receiver();
                Receiver quotes = quoteBox.receiver()) {
            socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            stage.start(Client.class, socket.socket().getLocalPort(), orderBox.path(), quoteBox.path());

            ByteBuffer datagram = ByteBuffer.allocate(64);
            for (int served = 0; served < 3 * ROUNDS; ) {
                selector.select(key -> {}, Math.min(orders.prepareSelect(selector), quotes.prepareSelect(selector)));
                served += orders.poll(message -> print("orders", message.asByteBuffer()));
                served += quotes.poll(message -> print("quotes", message.asByteBuffer()));
                if (socket.receive(datagram.clear()) != null) {
                    print("socket", datagram.flip());
                    served++;
                }
            }
        }
    }

    private static void print(String source, ByteBuffer text) {
        System.out.println(source + ": " + UTF_8.decode(text));
    }

    private static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** The other process. */
    static final class Client {
        private Client() {}

        public static void main(String[] args) throws IOException {
            try (DatagramChannel socket = DatagramChannel.open().connect(loopback(Integer.parseInt(args[0])));
                    Mailbox orderBox = Mailbox.open(Path.of(args[1]));
                    Mailbox quoteBox = Mailbox.open(Path.of(args[2]));
                    Sender orders = orderBox.sender();
                    Sender quotes = quoteBox.sender()) {
                for (int round = 1; round <= ROUNDS; round++) {
                    socket.write(UTF_8.encode("ping " + round));
                    orders.awaitHandled(orders.send(("order " + round).getBytes(UTF_8)), Stage.PATIENCE);
                    quotes.awaitHandled(quotes.send(("quote " + round).getBytes(UTF_8)), Stage.PATIENCE);
                }
            }
        }
    }
}
