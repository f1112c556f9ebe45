package io.pigeonhole.examples;

import static io.pigeonhole.examples.Stage.PATIENCE;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.agrona.BufferViews;
import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.examples.sbe.FillDecoder;
import io.pigeonhole.examples.sbe.FillEncoder;
import io.pigeonhole.examples.sbe.MessageHeaderDecoder;
import io.pigeonhole.examples.sbe.MessageHeaderEncoder;
import io.pigeonhole.examples.sbe.OrderDecoder;
import io.pigeonhole.examples.sbe.OrderEncoder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A trader calls an engine with orders, and gets fills back. SBE codecs write and read both.
 *
 * <p>Three orders fail, and the trader learns what it may do about each. One times out before the engine has started,
 * and is never filled. One is rejected by the handler. In one the engine dies.
 */
public final class OrderCalls {
    private static final int ORDERS = 1_000;
    private static final int FATAL_ORDER = 9_999;
    private static final int MAX_LENGTH = 56; // one cache line

    private final BufferViews views = new BufferViews();
    private final MessageHeaderEncoder headerOut = new MessageHeaderEncoder();
    private final MessageHeaderDecoder headerIn = new MessageHeaderDecoder();
    private final OrderEncoder order = new OrderEncoder();
    private final FillDecoder fill = new FillDecoder();
    private final Caller caller;
    private long shares;

    private OrderCalls(Caller caller) {
        this.caller = caller;
    }

    public static void main(String[] args) throws IOException {
        Stage stage = new Stage();
        try (Service engine = Service.open(stage.path("engine"));
                Caller caller = engine.caller()) {
            OrderCalls trader = new OrderCalls(caller);
            trader.buy(0, 10, Duration.ofMillis(5));
            stage.start(Engine.class, engine.path());
            for (int id = 1; id <= ORDERS; id++) {
                trader.buy(id, 10, PATIENCE);
            }
            trader.buy(ORDERS + 1, 0, PATIENCE);
            trader.buy(FATAL_ORDER, 10, PATIENCE);
            System.out.println("trader: bought " + trader.shares + " shares");
        }
    }

    private void buy(long id, int quantity, Duration timeout) {
        try (Claim claim = caller.claim(OrderEncoder.TEMPLATE_ID, MAX_LENGTH)) {
            order.wrapAndApplyHeader(views.of(claim), 0, headerOut)
                    .orderId(id)
                    .limitCents(2_500)
                    .quantity(quantity);
            claim.commit(order.limit());
        }
        try {
            shares += fill.wrapAndApplyHeader(views.of(caller.awaitReply(timeout)), 0, headerIn)
                    .quantity();
        } catch (CallFailedException e) {
            System.out.println(
                    "trader: order " + id + ": " + e.reason() + (e.mayHaveRun() ? ", may have run" : ", did not run"));
        }
    }

    /** The other process. */
    static final class Engine {
        private final BufferViews views = new BufferViews();
        private final MessageHeaderDecoder headerIn = new MessageHeaderDecoder();
        private final MessageHeaderEncoder headerOut = new MessageHeaderEncoder();
        private final OrderDecoder order = new OrderDecoder();
        private final FillEncoder fill = new FillEncoder();
        private long shares;

        public static void main(String[] args) {
            Engine engine = new Engine();
            try (Service service = Service.open(Path.of(args[0]));
                    Responder responder = service.responder()) {
                while (responder.receive(engine::onOrder, PATIENCE) > 0) {
                    // until a minute passes without a call
                }
            }
        }

        private void onOrder(Message request, Claim reply) {
            order.wrapAndApplyHeader(views.of(request), 0, headerIn);
            if (order.quantity() <= 0) {
                throw new IllegalArgumentException("the quantity must be above 0");
            }
            if (order.orderId() == FATAL_ORDER) {
                System.out.println("engine: sold " + shares + " shares, and now crashes");
                Runtime.getRuntime().halt(9);
            }
            shares += order.quantity();
            fill.wrapAndApplyHeader(views.of(reply), 0, headerOut)
                    .orderId(order.orderId())
                    .priceCents(order.limitCents())
                    .quantity(order.quantity());
            reply.commit(fill.limit());
        }
    }
}
