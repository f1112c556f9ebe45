package io.pigeonhole.release;

import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.pigeonhole.MailboxException;
import org.junit.jupiter.api.Test;

class ImportRulesTest {
    private static final JavaClasses SHIPPED = new ClassFileImporter().importPackages("io.pigeonhole");
    private static final String[] EXPORTED = {
        "io.pigeonhole",
        "io.pigeonhole.window",
        "io.pigeonhole.group",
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
                .definedBy("io.pigeonhole.protocol")
                .layer("os")
                .definedBy("io.pigeonhole.os")
                .layer("mailbox")
                .definedBy("io.pigeonhole")
                .layer("window")
                .definedBy("io.pigeonhole.window")
                .layer("group")
                .definedBy("io.pigeonhole.group")
                .layer("adapters")
                .definedBy("io.pigeonhole.agrona", "io.pigeonhole.chronicle")
                .layer("cli")
                .definedBy("io.pigeonhole.cli..")
                .whereLayer("layout")
                .mayNotAccessAnyLayer()
                .whereLayer("protocol")
                .mayOnlyAccessLayers("layout")
                .whereLayer("os")
                .mayOnlyAccessLayers("layout")
                .whereLayer("mailbox")
                .mayOnlyAccessLayers("protocol", "os", "layout")
                .whereLayer("window")
                .mayOnlyAccessLayers("mailbox", "os", "layout")
                .whereLayer("group")
                .mayOnlyAccessLayers("window", "mailbox", "os", "layout")
                .whereLayer("adapters")
                .mayOnlyAccessLayers("mailbox")
                .whereLayer("cli")
                .mayOnlyAccessLayers("mailbox", "window", "group")
                .check(SHIPPED);
    }

    @Test
    void theProtocolKnowsNothingOfFilesLocksOrSockets() {
        noClasses()
                .that()
                .resideInAnyPackage("io.pigeonhole.protocol", "io.pigeonhole.layout")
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
    void onlyItsAdapterKnowsChronicle() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.pigeonhole.chronicle")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.openhft..")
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
