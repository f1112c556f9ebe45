package io.pigeonhole.release.guard;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the release exports to everyone must still be exported, and compatible in binary and in source. */
class ApiCheck {
    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(strings = {"mailbox", "chronicle"}) // layout exports to mailbox alone
    void theReleasedApiIsKept(String module) {
        Path released = Version.RELEASED.classesOf(module);
        Path current = jarOf(Version.CURRENT.classesOf(module));
        Set<String> packages = exportsOf(released);
        assertEquals(descriptorOf(released).name(), descriptorOf(current).name());
        assertTrue(exportsOf(current).containsAll(packages), "the release exports " + packages);

        List<JApiClass> classes = compare(released, current).stream()
                .filter(type -> packages.contains(packageOf(type)))
                .toList();
        assertFalse(classes.isEmpty(), "japicmp compared nothing");
        List<JApiClass> broken = classes.stream()
                .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
                .toList();
        assertTrue(broken.isEmpty(), () -> describe(broken));
    }

    private static List<JApiClass> compare(Path released, Path current) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(classPathOf(Version.RELEASED));
        options.setNewClassPath(classPathOf(Version.CURRENT));
        List<JApiClass> classes = new JarArchiveComparator(options)
                .compare(
                        new JApiCmpArchive(released.toFile(), "released"),
                        new JApiCmpArchive(current.toFile(), "current"));
        Options visible = Options.newDefault();
        visible.setAccessModifier(AccessModifier.PROTECTED);
        new OutputFilter(visible).filter(classes); // or a change to a package-private member would count
        return classes;
    }

    private static String describe(List<JApiClass> broken) {
        Options options = Options.newDefault();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setOutputOnlyModifications(true);
        return "a program written against the release would break; ! marks a binary break and * a source one\n"
                + new StdoutOutputGenerator(options, new ArrayList<>(broken)).generate();
    }

    private static List<String> classPathOf(Version version) {
        return version.classPath().stream().map(Path::toString).toList();
    }

    private static String packageOf(JApiClass type) {
        String name = type.getFullyQualifiedName();
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    private static Set<String> exportsOf(Path jar) {
        return descriptorOf(jar).exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(toSet());
    }

    private static ModuleDescriptor descriptorOf(Path jar) {
        return ModuleFinder.of(jar).findAll().iterator().next().descriptor();
    }

    private Path jarOf(Path classes) {
        Path jar = temp.resolve("current.jar");
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        assertEquals(0, tool.run(System.out, System.err, "-cf", jar.toString(), "-C", classes.toString(), "."));
        return jar;
    }
}
