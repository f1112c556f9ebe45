package io.pigeonhole.examples;

import static io.pigeonhole.examples.Stage.PATIENCE;
import static java.nio.file.StandardOpenOption.APPEND;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.agrona.BufferViews;
import io.pigeonhole.examples.sbe.FillDecoder;
import io.pigeonhole.examples.sbe.FillEncoder;
import io.pigeonhole.examples.sbe.MessageHeaderDecoder;
import io.pigeonhole.examples.sbe.MessageHeaderEncoder;
import io.pigeonhole.examples.sbe.OrderDecoder;
import io.pigeonhole.examples.sbe.OrderEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A gateway sends orders to an engine, which replies with fills. SBE codecs write and read both in place.
 *
 * <p>Half-way, the engine is killed at the worst moment: an order is filled, but does not yet count as handled. The next
 * engine gets that order again. It finds it in the ledger and does not fill it twice. It cannot know whether the reply
 * went out, so it replies again, and the gateway drops the repeat.
 */
public final class OrderGateway {
    private static final int ORDERS = 1_000;
    private static final int FATAL_ORDER = 500;
    private static final int NO_ORDER = 0;
    private static final int MAX_LENGTH = 56; // one cache line

    private final BufferViews views = new BufferViews();
    private final MessageHeaderEncoder headerOut = new MessageHeaderEncoder();
    private final MessageHeaderDecoder headerIn = new MessageHeaderDecoder();
    private final OrderEncoder order = new OrderEncoder();
    private final FillDecoder fill = new FillDecoder();
    private long lastFilled;
    private long shares;
    private long cents;

    private OrderGateway() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Stage stage = new Stage();
        Path ledger = Files.createFile(stage.path("ledger"));
        OrderGateway gateway = new OrderGateway();
        try (Mailbox orders = Mailbox.open(stage.path("orders"));
                Mailbox fills = Mailbox.open(stage.path("fills"));
                Sender sender = orders.sender("gateway");
                Receiver receiver = fills.receiver()) {
            Process engine = stage.start(Engine.class, orders.path(), fills.path(), ledger, FATAL_ORDER);
            for (int id = 1; id <= ORDERS; id++) {
                gateway.sendOrder(sender, id);
            }
            Stage.receiveUntil(() -> gateway.lastFilled == FATAL_ORDER, receiver, gateway::onFill);

            int exitCode = engine.destroyForcibly().waitFor();
            System.out.println("gateway: killed the engine in order " + FATAL_ORDER + ", exit code " + exitCode);

            stage.start(Engine.class, orders.path(), fills.path(), ledger, NO_ORDER);
            Stage.receiveUntil(() -> gateway.lastFilled == ORDERS, receiver, gateway::onFill);
        }
        System.out.println("gateway: bought " + gateway.shares + " shares for " + gateway.cents + " cents");
        System.out.println("ledger: " + Files.readAllLines(ledger).size() + " fills for " + ORDERS + " orders");
    }

    private void sendOrder(Sender sender, long id) {
        try (Claim claim = sender.claim(OrderEncoder.TEMPLATE_ID, MAX_LENGTH, PATIENCE)) {
            order.wrapAndApplyHeader(views.of(claim), 0, headerOut)
                    .orderId(id)
                    .limitCents(2_500)
                    .quantity(10);
            claim.commit(order.limit());
        }
    }

    /** Fills arrive in order, across the engine's restart too, so one number is enough to know a repeat. */
    private void onFill(Message message) {
        fill.wrapAndApplyHeader(views.of(message), 0, headerIn);
        if (fill.orderId() <= lastFilled) {
            System.out.println("gateway: dropped a second reply to order " + fill.orderId());
            return;
        }
        lastFilled = fill.orderId();
        shares += fill.quantity();
        cents += fill.quantity() * fill.priceCents();
    }

    /** The other process. To fill an order is to append it to the ledger, in one write. */
    static final class Engine {
        private final BufferViews views = new BufferViews();
        private final MessageHeaderDecoder headerIn = new MessageHeaderDecoder();
        private final MessageHeaderEncoder headerOut = new MessageHeaderEncoder();
        private final OrderDecoder order = new OrderDecoder();
        private final FillEncoder fill = new FillEncoder();
        private final Sender replies;
        private final Path ledger;
        private final long fatalOrder;
        private long lastFilled;

        private Engine(Sender replies, Path ledger, long fatalOrder) throws IOException {
            this.replies = replies;
            this.ledger = ledger;
            this.fatalOrder = fatalOrder;
            List<String> filled = Files.readAllLines(ledger);
            this.lastFilled = filled.isEmpty() ? NO_ORDER : Long.parseLong(filled.get(filled.size() - 1));
        }

        public static void main(String[] args) throws IOException {
            try (Mailbox orders = Mailbox.open(Path.of(args[0]));
                    Mailbox fills = Mailbox.open(Path.of(args[1]));
                    Receiver receiver = orders.receiver();
                    Sender replies = fills.sender("engine")) { // the same name goes on behind the same replies
                Engine engine = new Engine(replies, Path.of(args[2]), Long.parseLong(args[3]));
                Stage.receiveUntil(() -> engine.lastFilled == ORDERS, receiver, engine::onOrder);
            }
        }

        private void onOrder(Message message) {
            order.wrapAndApplyHeader(views.of(message), 0, headerIn);
            if (message.mayBeRepeat() && order.orderId() <= lastFilled) {
                System.out.println("engine: order " + order.orderId() + " is already in the ledger");
            } else {
                book(order.orderId());
            }
            try (Claim claim = replies.claim(FillEncoder.TEMPLATE_ID, MAX_LENGTH, PATIENCE)) {
                fill.wrapAndApplyHeader(views.of(claim), 0, headerOut)
                        .orderId(order.orderId())
                        .priceCents(order.limitCents())
                        .quantity(order.quantity());
                claim.commit(fill.limit());
            }
            if (order.orderId() == fatalOrder) {
                // Stay in the handler, for the gateway to kill us here.
                ProcessHandle.current().parent().orElseThrow().onExit().join();
            }
        }

        private void book(long orderId) {
            try {
                Files.writeString(ledger, orderId + "\n", APPEND);
                lastFilled = orderId;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
