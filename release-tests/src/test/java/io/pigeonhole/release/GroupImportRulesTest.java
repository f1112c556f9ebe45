package io.pigeonhole.release;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.pigeonhole.group.Group;
import org.junit.jupiter.api.Test;

/** The arrows among the parts of a group, and among the parts of the command. */
class GroupImportRulesTest {
    private static final JavaClasses SHIPPED = new ClassFileImporter().importPackages("io.pigeonhole");
    private static final String MACHINERY = "io.pigeonhole.internal.group";
    private static final String COMMAND = "io.pigeonhole.cli";

    @Test
    void theMachineryIsLayered() {
        assertUsedOnlyBy(MACHINERY, "matching", "progress");
        assertUsedOnlyBy(MACHINERY, "membership", "progress", "collectives");
        assertUsedOnlyBy(MACHINERY, "progress", "collectives");
        assertUsedOnlyBy(MACHINERY, "collectives");
    }

    @Test
    void onlyGroupsUseTheMachinery() {
        classes()
                .that()
                .resideInAPackage(MACHINERY + "..")
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage(MACHINERY + "..", "io.pigeonhole.group")
                .check(SHIPPED);
    }

    @Test
    void theMachineryNeverCallsBackIntoGroup() {
        noClasses()
                .that()
                .resideInAPackage(MACHINERY + "..")
                .should()
                .accessClassesThat()
                .belongToAnyOf(Group.class)
                .check(SHIPPED);
    }

    @Test
    void theCommandIsLayered() {
        assertUsedOnlyBy(COMMAND, "mailbox", "run", "trial", "adapters");
        assertUsedOnlyBy(COMMAND, "adapters");
        assertUsedOnlyBy(COMMAND, "run");
        assertUsedOnlyBy(COMMAND, "trial");
    }

    /** Among the subpackages of the parent, none but these users depends on the part. */
    private static void assertUsedOnlyBy(String parent, String part, String... users) {
        var others =
                noClasses().that().resideInAPackage(parent + ".*").and().resideOutsideOfPackage(parent + "." + part);
        for (String user : users) {
            others = others.and().resideOutsideOfPackage(parent + "." + user);
        }
        others.should()
                .dependOnClassesThat()
                .resideInAPackage(parent + "." + part)
                .check(SHIPPED);
    }
}
