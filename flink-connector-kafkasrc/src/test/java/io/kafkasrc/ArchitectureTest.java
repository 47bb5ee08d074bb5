package io.kafkasrc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the arrows between packages that docs/architecture.md draws. */
class ArchitectureTest {
    private static final String ROOT = "io.kafkasrc";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/kafkasrc/broker/"))
            .importPackages(ROOT);

    /** Each package, and the others that it may use. The root wires everything together. */
    private static final String ARROWS = """
            api        config format offsets serde state
            offsets    api
            serde      api
            config     api offsets
            state      api
            plan       api config offsets state
            wire       config state
            batch      api state wire
            fetch      api batch config state wire
            cluster    api config offsets state plan wire fetch
            enumerator api config state plan cluster
            metrics    fetch
            reader     api config state batch fetch cluster plan metrics wire
            format     api state
            lineage    api config
            table      root api config format state
            """;

    @Test
    void packagesUseOnlyThoseBelowThem() {
        Map<String, List<String>> allowed = ARROWS.lines()
                .map(line -> List.of(line.split(" +")))
                .collect(Collectors.toMap(names -> names.get(0), names -> names));
        List<String> forbidden = CLASSES.stream()
                .filter(origin -> !part(origin).equals("root"))
                .flatMap(origin -> origin.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass()
                        .getBaseComponentType()
                        .getPackageName()
                        .startsWith(ROOT))
                .filter(use -> !allowed.getOrDefault(part(use.getOriginClass()), List.of())
                        .contains(part(use.getTargetClass().getBaseComponentType())))
                .map(use -> use.getOriginClass().getName() + " -> "
                        + use.getTargetClass().getName())
                .distinct()
                .toList();

        assertThat(forbidden).isEmpty();
    }

    @Test
    void everyPublicTypeThatUsersImportIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../docs/datastream.md"));
        List<String> listed = Pattern.compile("`([A-Z]\\w+)`")
                .matcher(manual.substring(manual.indexOf("## Imports"), manual.indexOf("Every other package")))
                .results()
                .map(name -> name.group(1))
                .toList();

        assertThat(CLASSES)
                .filteredOn(type -> isForUsers(type.getPackageName()) && type.isTopLevelClass())
                .filteredOn(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .map(JavaClass::getSimpleName)
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void everyOtherPackageSaysThatItIsInternal() {
        assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
                .filteredOn(name -> !isForUsers(name))
                .allSatisfy(name -> assertThat(Path.of("src/main/java", name.replace('.', '/'), "package-info.java"))
                        .content()
                        .contains("* Internal. "));
    }

    @Test
    void onlyWireTouchesTheInternalsOfKafkaClients() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".wire")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka.clients",
                        "org.apache.kafka.common.requests..",
                        "org.apache.kafka.common.message..",
                        "org.apache.kafka.common.network..",
                        "org.apache.kafka.common.protocol..",
                        "org.apache.kafka.common.utils..",
                        "org.apache.kafka.common.compress..",
                        "org.apache.kafka.common.record.internal..")
                .check(CLASSES);
    }

    @Test
    void nothingUsesKafkaConsumerOrWhatVariesBetweenVersions() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveSimpleName("KafkaConsumer")
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.flink.shaded..",
                        "org.apache.kafka.common.record.internal..",
                        "org.apache.kafka.common.utils.internals..")
                .check(CLASSES);
    }

    @Test
    void purePackagesDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(ROOT + ".plan..", ROOT + ".batch..")
                .should()
                .dependOnClassesThat(
                        DescribedPredicate.describe(
                                "reach outside the process or start threads",
                                (JavaClass used) -> used.getPackageName()
                                        .matches(
                                                "java\\.(net|nio\\.(file|channels)|util\\.concurrent)|org\\.apache\\.kafka\\.clients\\.admin")))
                .check(CLASSES);
    }

    private static boolean isForUsers(String packageName) {
        return packageName.equals(ROOT) || packageName.equals(ROOT + ".api");
    }

    private static String part(JavaClass type) {
        return type.getPackageName().equals(ROOT)
                ? "root"
                : type.getPackageName().split("\\.")[2];
    }
}
