package io.pigeonhole.soak;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** What the {@link Crew} tells a worker: its role, and by the end of its input, when to finish. */
final class Orders implements Runnable {
    final int role;
    final int life;
    final long seed;
    private volatile boolean finishing;

    private Orders(DataInputStream input) throws IOException {
        role = input.readInt();
        life = input.readInt();
        seed = input.readLong();
    }

    /** Says that this process is ready, and waits for its role. Throws at the end of the input. */
    static Orders await() throws IOException {
        System.out.write(0);
        System.out.flush();
        Orders orders = new Orders(new DataInputStream(System.in));
        Thread watcher = new Thread(orders);
        watcher.setDaemon(true);
        watcher.start();
        return orders;
    }

    boolean isFinishing() {
        return finishing;
    }

    /** Watches for the end of the input, which also comes if the supervisor dies. */
    @Override
    public void run() {
        try {
            finishing = System.in.read() < 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
