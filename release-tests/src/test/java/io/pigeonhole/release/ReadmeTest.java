package io.pigeonhole.release;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.Mailbox;
import io.pigeonhole.layout.Region;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the README's program and runs it as two processes, with the library, Agrona and no JVM flag. */
class ReadmeTest {
    @TempDir
    Path temp;

    @Test
    void onTheClassPath() throws Exception {
        Path source = Files.writeString(temp.resolve("Orders.java"), program());
        compile("-cp", library(), source.toString());
        exchange("-cp", library() + ":" + temp.resolve("classes"), "Orders");
    }

    @Test
    void onTheModulePath() throws Exception {
        Path source = Files.writeString(temp.resolve("Orders.java"), "package app;\n" + program());
        Path module = Files.writeString(temp.resolve("module-info.java"), "module app { requires io.pigeonhole; }");
        compile("-p", library(), source.toString(), module.toString());
        exchange("-p", library() + ":" + temp.resolve("classes"), "-m", "app/app.Orders");
    }

    private static String program() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Path.of("../README.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertEquals(1, blocks.size(), "each block of Java in the README needs a test");
        return blocks.get(0);
    }

    private static String library() throws URISyntaxException {
        List<String> paths = new ArrayList<>();
        for (Class<?> type : List.of(Mailbox.class, Region.class, DirectBuffer.class)) {
            paths.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return String.join(":", paths);
    }

    private void compile(String... arguments) {
        List<String> all =
                new ArrayList<>(List.of("-Werror", "-d", temp.resolve("classes").toString()));
        all.addAll(List.of(arguments));
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, all.toArray(String[]::new)));
    }

    private void exchange(String... launch) {
        assertEquals(List.of(), run(launch, "buy 100"));
        assertEquals(List.of("buy 100"), run(launch));
    }

    private List<String> run(String[] launch, String... arguments) {
        ProcessBuilder java = new ProcessBuilder(System.getProperty("java.home") + "/bin/java");
        java.command().addAll(List.of(launch));
        java.command().addAll(List.of(arguments));
        java.environment().put("PIGEONHOLE_DIR", temp.resolve("mailboxes").toString());
        try (Child child = Child.start(java)) {
            return child.awaitSuccess();
        }
    }
}
