package io.pigeonhole.cli.adapters;

import static io.pigeonhole.cli.adapters.Commands.run;

import io.pigeonhole.testing.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Two network namespaces with a cable between them, and no way out. They go when this closes or the JVM exits. */
final class Hosts implements AutoCloseable {
    static final List<String> ADDRESSES = List.of("10.0.0.1", "10.0.0.2");

    private final List<String> names = new ArrayList<>();
    private final Thread atExit = new Thread(this::remove);

    /** Skips the test if this user or this machine cannot make them. */
    void create() {
        Runtime.getRuntime().addShutdownHook(atExit);
        for (String host : List.of("near", "far")) {
            String name = "pigeonhole-" + ProcessHandle.current().pid() + "-" + host;
            Commands.assumeRuns("root and iproute2, to make network namespaces", "ip", "netns", "add", name);
            names.add(name);
        }
        Commands.assumeRuns(
                "veth devices",
                on(0, ("ip link add name cable type veth peer name cable netns " + names.get(1)).split(" ")));
        for (int host = 0; host < 2; host++) {
            run(on(host, "ip", "address", "add", ADDRESSES.get(host) + "/24", "dev", "cable"));
            run(on(host, "ip", "link", "set", "cable", "up"));
            run(on(host, "ip", "link", "set", "lo", "up"));
            Commands.assumeRuns(
                    "nftables, to lose packets",
                    on(host, "nft", "add table ip t; add chain ip t in { type filter hook input priority 0; }"));
        }
        Await.until("the cable is up, which the kernel may take a second to say", () -> isUp(0) && isUp(1));
    }

    private boolean isUp(int host) {
        return run(on(host, "ip", "link", "show", "cable")).get(0).contains("state UP");
    }

    /** Makes both hosts drop this share of what arrives. */
    void lose(int percent) {
        String some = percent == 100 ? "" : "numgen random mod 100 < " + percent;
        for (int host = 0; host < 2; host++) {
            run(on(host, "nft", "flush chain ip t in; add rule ip t in " + some + " counter drop"));
        }
    }

    /** The packets that the far host has dropped since {@link #lose}. */
    long dropped() {
        Matcher counter =
                Pattern.compile("packets (\\d+)").matcher(String.join("", run(on(1, "nft", "list", "ruleset"))));
        return counter.find() ? Long.parseLong(counter.group(1)) : 0;
    }

    /** The local addresses of a host's UDP sockets, without their ports. */
    List<String> boundAddresses(int host) {
        return run(on(host, "ss", "--udp", "--all", "--numeric", "--no-header")).stream()
                .map(line -> line.split(" +", -1)[3].replaceAll("\\[::ffff:|]|:\\d+$", ""))
                .distinct()
                .toList();
    }

    String[] on(int host, String... command) {
        List<String> whole = new ArrayList<>(List.of("ip", "netns", "exec", names.get(host)));
        whole.addAll(List.of(command));
        return whole.toArray(String[]::new);
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(atExit);
        remove();
    }

    private void remove() {
        names.forEach(name -> run("ip", "netns", "delete", name));
    }
}
