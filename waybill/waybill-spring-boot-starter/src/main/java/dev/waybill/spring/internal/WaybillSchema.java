package dev.waybill.spring.internal;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.internal.jdbc.Db;
import dev.waybill.internal.schema.Migrations;
import dev.waybill.internal.schema.StoredSettings;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.sql.init.dependency.AbstractBeansOfTypeDatabaseInitializerDetector;

/** The database, once its schema is ready. Beans that use the tables depend on this one. */
public record WaybillSchema(Db db, String source) {

    public static WaybillSchema prepare(Db db, WaybillProperties properties, @Nullable String application) {
        if (properties.schema().migrate()) {
            Migrations.apply(db);
        } else {
            Migrations.verify(db);
        }
        String source = StoredSettings.claimSource(db, properties.source(), application);
        StoredSettings.declareRoutes(
                db, requireNonNullElse(application, source), properties.topics().names());
        return new WaybillSchema(db, source);
    }

    /** Puts this schema before Flyway and Liquibase, so that the application's migrations may call waybill.publish. */
    static final class Detector extends AbstractBeansOfTypeDatabaseInitializerDetector {
        @Override
        protected Set<Class<?>> getDatabaseInitializerBeanTypes() {
            return Set.of(WaybillSchema.class);
        }

        @Override
        public int getOrder() {
            return -100;
        }
    }
}
