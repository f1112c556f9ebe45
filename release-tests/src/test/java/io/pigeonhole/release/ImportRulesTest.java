package io.pigeonhole.release;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ImportRulesTest {
    private static final JavaClasses SHIPPED = new ClassFileImporter().importPackages("io.pigeonhole");
    private static final DescribedPredicate<JavaClass> ERRORS = resideInAPackage("io.pigeonhole")
            .and(assignableTo(MailboxException.class)
                    .or(belongToAnyOf(MailboxException.class, MailboxException.Reason[].class)));
    private static final String ADAPTER_COMMANDS = "io.pigeonhole.cli.adapters";
    private static final String[] EXPORTED = {
        "io.pigeonhole",
        "io.pigeonhole.call",
        "io.pigeonhole.topic",
        "io.pigeonhole.testkit",
        "io.pigeonhole.window",
        "io.pigeonhole.group",
        "io.pigeonhole.micrometer",
        "io.pigeonhole.journal",
        "io.pigeonhole.aeron",
        "io.pigeonhole.agrona",
        "io.pigeonhole.chronicle"
    };

    @Test
    void importsPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("layout")
                .definedBy("io.pigeonhole.layout")
                .layer("protocol")
                .definedBy("io.pigeonhole.protocol..")
                .layer("platform")
                .definedBy("io.pigeonhole.internal.platform")
                .layer("files")
                .definedBy("io.pigeonhole.internal.files")
                .layer("waiting")
                .definedBy("io.pigeonhole.internal.waiting")
                .layer("bell")
                .definedBy("io.pigeonhole.internal.waiting.bell")
                .layer("window internals")
                .definedBy("io.pigeonhole.internal.window")
                .layer("liveness")
                .definedBy("io.pigeonhole.internal.liveness")
                .layer("directory")
                .definedBy("io.pigeonhole.internal.directory")
                .layer("receiving")
                .definedBy("io.pigeonhole.internal.receiving")
                .layer("call internals")
                .definedBy("io.pigeonhole.internal.call")
                .layer("call")
                .definedBy("io.pigeonhole.call")
                .layer("topic")
                .definedBy("io.pigeonhole.topic", "io.pigeonhole.internal.topic")
                .layer("testkit")
                .definedBy("io.pigeonhole.testkit")
                .layer("mailbox internals")
                .definedBy("io.pigeonhole.internal.mailbox")
                .layer("errors")
                .definedBy(ERRORS)
                .layer("elements")
                .definedBy(belongToAnyOf(Elements.class))
                .layer("mailbox")
                .definedBy(resideInAnyPackage("io.pigeonhole", "io.pigeonhole.internal.message")
                        .and(not(ERRORS))
                        .and(not(belongToAnyOf(Elements.class))))
                .layer("window")
                .definedBy("io.pigeonhole.window")
                .layer("group")
                .definedBy("io.pigeonhole.group", "io.pigeonhole.internal.group..")
                .layer("adapters")
                .definedBy("io.pigeonhole.agrona", "io.pigeonhole.chronicle")
                .layer("monitor")
                .definedBy("io.pigeonhole.internal.monitor")
                .layer("micrometer")
                .definedBy("io.pigeonhole.micrometer")
                .layer("journal")
                .definedBy("io.pigeonhole.journal")
                .layer("bridge")
                .definedBy("io.pigeonhole.aeron")
                .layer("cli")
                .definedBy(resideInAPackage("io.pigeonhole.cli..").and(not(resideInAPackage(ADAPTER_COMMANDS))))
                .layer("adapter commands")
                .definedBy(ADAPTER_COMMANDS)
                .whereLayer("layout")
                .mayNotAccessAnyLayer()
                .whereLayer("protocol")
                .mayOnlyAccessLayers("layout")
                .whereLayer("errors")
                .mayNotAccessAnyLayer()
                .whereLayer("elements")
                .mayOnlyAccessLayers("layout")
                .whereLayer("waiting")
                .mayOnlyAccessLayers("errors")
                .whereLayer("platform")
                .mayOnlyAccessLayers("waiting", "layout")
                .whereLayer("files")
                .mayOnlyAccessLayers("platform", "waiting", "errors", "layout")
                .whereLayer("bell")
                .mayOnlyAccessLayers("files", "platform", "waiting", "errors")
                .whereLayer("liveness")
                .mayOnlyAccessLayers("waiting", "files", "platform", "errors", "layout")
                .whereLayer("directory")
                .mayOnlyAccessLayers("liveness", "waiting", "files", "platform", "errors", "layout")
                .whereLayer("receiving")
                .mayOnlyAccessLayers(coreAnd("protocol"))
                .whereLayer("call internals")
                .mayOnlyAccessLayers(coreAnd("protocol"))
                .whereLayer("call")
                .mayOnlyAccessLayers(coreAnd("call internals", "receiving", "mailbox", "protocol"))
                .whereLayer("topic")
                .mayOnlyAccessLayers(coreAnd("receiving", "mailbox", "protocol"))
                .whereLayer("testkit")
                .mayOnlyAccessLayers("call", "call internals", "mailbox", "directory", "layout")
                .whereLayer("mailbox internals")
                .mayOnlyAccessLayers(coreAnd("protocol"))
                .whereLayer("mailbox")
                .mayOnlyAccessLayers(coreAnd("mailbox internals", "receiving", "protocol"))
                .whereLayer("window internals")
                .mayOnlyAccessLayers(coreAnd())
                .whereLayer("window")
                .mayOnlyAccessLayers(coreAnd("window internals"))
                .whereLayer("group")
                .mayOnlyAccessLayers(coreAnd("window", "mailbox", "protocol"))
                .whereLayer("adapters")
                .mayOnlyAccessLayers("mailbox", "topic", "errors", "layout")
                .whereLayer("monitor")
                .mayOnlyAccessLayers(coreAnd("mailbox", "mailbox internals", "call", "topic", "protocol"))
                .whereLayer("micrometer")
                .mayOnlyAccessLayers("monitor", "errors")
                .whereLayer("journal")
                .mayOnlyAccessLayers("mailbox", "topic", "window", "errors")
                .whereLayer("bridge")
                .mayOnlyAccessLayers("mailbox", "topic", "window", "adapters", "errors")
                .whereLayer("adapter commands")
                .mayOnlyAccessLayers("cli", "journal", "bridge", "mailbox", "topic", "errors")
                .whereLayer("cli")
                .mayOnlyAccessLayers(
                        "monitor", "mailbox", "call", "topic", "window", "group", "errors", "waiting", "layout")
                .check(SHIPPED);
    }

    /** What every shape of messaging may use, and these layers. */
    private static String[] coreAnd(String... layers) {
        return Stream.concat(
                        Stream.of(
                                "directory",
                                "liveness",
                                "bell",
                                "waiting",
                                "files",
                                "platform",
                                "errors",
                                "elements",
                                "layout"),
                        Stream.of(layers))
                .toArray(String[]::new);
    }

    @Test
    void theProtocolKnowsNothingOfFilesLocksOrSockets() {
        noClasses()
                .that()
                .resideInAnyPackage("io.pigeonhole.protocol..", "io.pigeonhole.layout")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.io..",
                        "java.net..",
                        "java.nio.file..",
                        "java.nio.channels..",
                        "java.util.concurrent.locks..")
                .check(SHIPPED);
    }

    @Test
    void mailboxesAndWindowsLeaveNapsAndFileLocksToTheCore() {
        noClasses()
                .that()
                .resideInAnyPackage("io.pigeonhole", "..window", "..internal.mailbox", "..internal.files")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(LockSupport.class, FileLock.class)
                .check(SHIPPED);
    }

    /** On Linux nothing else would show the mistake. A bell is a socket, which is never mapped. */
    @Test
    void theLibraryDeletesFilesThroughThePlatform() {
        noClasses()
                .that()
                .resideInAPackage("io.pigeonhole.internal..")
                .and()
                .resideOutsideOfPackages("..platform", "..bell")
                .should()
                .callMethod(Files.class, "deleteIfExists", Path.class)
                .check(SHIPPED);
    }

    @Test
    void onlyItsAdaptersKnowChronicle() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.pigeonhole.chronicle", "io.pigeonhole.journal")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.openhft..")
                .check(SHIPPED);
    }

    @Test
    void onlyTheBridgeKnowsAeron() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.pigeonhole.aeron")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.aeron..")
                .check(SHIPPED);
    }

    @Test
    void publicClassesAreFinal() {
        classes()
                .that()
                .resideInAnyPackage(EXPORTED)
                .and()
                .arePublic()
                .and()
                .areNotInterfaces()
                .and()
                .doNotBelongToAnyOf(MailboxException.class)
                .should()
                .haveModifier(FINAL)
                .check(SHIPPED);
    }
}
