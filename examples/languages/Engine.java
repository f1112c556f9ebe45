import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;

/** The engine: prices the feed's trades, and publishes them as blocks of rows. */
public final class Engine {
    private static final int ROWS = 0;
    private static final int END = 1;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final ByteBuffer block = ByteBuffer.allocate(1000 * 16).order(ByteOrder.LITTLE_ENDIAN);
    private final Publisher publisher;
    private boolean ended;

    private Engine(Publisher publisher) {
        this.publisher = publisher;
    }

    public static void main(String[] args) {
        try (Mailbox trades = Mailbox.open("trades");
                Topic priced = Topic.open("priced")) {
            Engine engine = new Engine(priced.publisher());
            Receiver receiver = trades.receiver();
            while (!engine.ended) {
                if (receiver.receive(engine::onMessage, PATIENCE) == 0) {
                    throw new IllegalStateException("the feed has gone quiet");
                }
            }
        }
    }

    private void onMessage(Message message) {
        ended = message.tag() == END;
        if (!ended) {
            int shares = message.getInt(4);
            block.putInt(message.getInt(0)).putInt(shares).putLong(shares * message.getLong(8));
        }
        if (ended || !block.hasRemaining()) {
            publisher.publish(ended ? END : ROWS, block, 0, block.position(), PATIENCE);
            block.clear();
        }
    }
}
