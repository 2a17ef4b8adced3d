package dev.waybill.support;

import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import java.math.BigDecimal;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.module.SimpleModule;

/** What a service imports to follow these conventions. Its settings are in service-defaults.yml. */
@Configuration(proxyBeanMethods = false)
@Import({Problems.class, BodyLimit.class, TextCleaning.class})
public final class ServiceSupport {

    @Bean
    JacksonModule wholeNumbers() {
        return new SimpleModule("whole-numbers")
                .addDeserializer(Integer.class, new WholeNumber<>(Integer.class, BigDecimal::intValueExact))
                .addDeserializer(Long.class, new WholeNumber<>(Long.class, BigDecimal::longValueExact));
    }

    @Bean
    OpenAPI openApi(Environment environment) {
        return new OpenAPI()
                .info(new Info()
                        .title(environment.getProperty("spring.application.name"))
                        .version("1")
                        .description(
                                "Request bodies are JSON of at most 16 KiB. Errors are application/problem+json."));
    }
}
