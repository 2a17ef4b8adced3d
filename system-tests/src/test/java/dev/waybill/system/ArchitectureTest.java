package dev.waybill.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.waybill.stack.Checkout;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static JavaClasses of(String... modules) {
        return new ClassFileImporter()
                .importPaths(Stream.of(modules)
                        .map(module -> Checkout.file(module + "/target/classes"))
                        .toList());
    }

    @Test
    void theCoreNeedsNeitherSpringNorDebezium() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "io.debezium..", "jakarta..")
                .check(of("waybill/waybill-core"));
    }

    @Test
    void theCoresPackagesHaveNoCycle() {
        slices().matching("dev.waybill.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(of("waybill/waybill-core"));
    }

    @Test
    void theServicesUseThePublicApiAndLeaveKafkaToIt() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.waybill..internal..", "org.apache.kafka..", "org.springframework.kafka..")
                .check(of("order-service", "inventory-service", "service-support"));
    }

    @Test
    void theTransformNeedsNoMoreThanConnectsApi() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.debezium..", "dev.waybill.internal..", "org.apache.kafka.connect.runtime..")
                .check(of("connect"));
    }
}
