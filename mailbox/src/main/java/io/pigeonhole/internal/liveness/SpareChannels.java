package io.pigeonhole.internal.liveness;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/**
 * Channels that one class loader is done with, but that must stay open while another locks the same file. They wait in
 * the platform's MBean server, the one registry that all loaders share, in objects of the JDK's classes alone. So they
 * keep no loader alive, and whoever uses the file last closes them. Callers hold {@link LockFile}'s monitor.
 *
 * <p>Releases share the name and the map, so neither may change.
 */
final class SpareChannels {
    /** Names the MBean, and a system property that says that it exists, so that a JVM without one never loads JMX. */
    private static final String NAME = "io.pigeonhole:type=SpareChannels";

    private SpareChannels() {}

    /** Whether the runtime has JMX. Without it a loader keeps its own spare channels, and so is not collected. */
    static boolean canAdd() {
        return ModuleLayer.boot().findModule("java.management").isPresent();
    }

    static boolean exist() {
        return System.getProperty(NAME) != null;
    }

    static void add(Object use, FileChannel channel) throws IOException {
        Registry.all().put(channel, use);
    }

    /** Hands over a channel that was added for an equal use, if there is one. */
    static @Nullable FileChannel take(Object use) throws IOException {
        Map<FileChannel, Object> all = Registry.all();
        for (FileChannel channel : List.copyOf(all.keySet())) {
            if (all.remove(channel, use)) {
                return channel;
            }
        }
        return null;
    }

    static void close(Object use) throws IOException {
        for (FileChannel spare = take(use); spare != null; spare = take(use)) {
            spare.close();
        }
    }

    /** A class of its own, because verifying it loads JMX. */
    private static final class Registry {
        @SuppressWarnings("unchecked")
        static Map<FileChannel, Object> all() throws IOException {
            try {
                MBeanServer server = ManagementFactory.getPlatformMBeanServer();
                ObjectName name = new ObjectName(NAME);
                if (!server.isRegistered(name)) {
                    var holder = new AbstractMap.SimpleImmutableEntry<>(NAME, new HashMap<>());
                    server.registerMBean(new StandardMBean(holder, Map.Entry.class), name);
                    System.setProperty(NAME, "registered");
                }
                return (Map<FileChannel, Object>) server.getAttribute(name, "Value");
            } catch (JMException e) {
                throw new IOException("cannot share a descriptor with another class loader", e);
            }
        }
    }
}
