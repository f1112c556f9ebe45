import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Scanner;

/** A leader or a follower in Java. compare.py describes what a worker does. */
public final class Worker implements MessageHandler {
    private final ByteBuffer payload = ByteBuffer.allocateDirect(8192).alignedSlice(64).order(ByteOrder.LITTLE_ENDIAN);
    private final Sender sender;
    private final Receiver receiver;
    private long expected;

    private Worker(Path mine, Path theirs) {
        sender = Mailbox.open(theirs).sender();
        receiver = Mailbox.open(mine).receiver();
    }

    public static void main(String[] args) {
        boolean leads = args[0].equals("leader");
        Worker worker = new Worker(Path.of(args[1], args[0]), Path.of(args[1], leads ? "follower" : "leader"));
        for (Scanner commands = new Scanner(System.in); commands.hasNext(); ) {
            boolean echo = commands.next().equals("echo");
            int size = commands.nextInt();
            long messages = commands.nextLong();
            System.out.println(leads ? worker.lead(echo, size, messages) : worker.follow(echo, size, messages));
        }
    }

    private long lead(boolean echo, int size, long messages) {
        await(0);
        long start = System.nanoTime();
        for (long number = 1; number <= messages; number++) {
            send(number, size);
            if (echo || number == messages) {
                await(number);
            }
        }
        return System.nanoTime() - start;
    }

    private long follow(boolean echo, int size, long messages) {
        send(0, size);
        for (expected = 1; expected <= messages; ) {
            if (receiver.poll(this) == 0) {
                Thread.onSpinWait();
            } else if (echo || expected > messages) {
                send(expected - 1, size);
            }
        }
        return 0;
    }

    private void send(long number, int size) {
        payload.putLong(0, number);
        while (sender.trySend(0, payload, 0, size) == Sender.FULL) {
            Thread.onSpinWait();
        }
    }

    private void await(long number) {
        expected = number;
        while (receiver.poll(this, 1) == 0) {
            Thread.onSpinWait();
        }
    }

    @Override
    public void onMessage(Message message) {
        if (message.getLong(0) != expected++) {
            throw new IllegalStateException("a message is out of order");
        }
    }
}
