package dev.waybill.spring;

import dev.waybill.stack.Database;
import dev.waybill.stack.Ports;
import dev.waybill.stack.TestServers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** Starts a Spring Boot application with the starter, on a real database. */
final class TestApp {
    private final Map<String, Object> settings = new HashMap<>();
    private final List<Class<?>> sources = new ArrayList<>(List.of(Base.class));
    private final List<Object> beans = new ArrayList<>();

    @EnableAutoConfiguration
    @Configuration(proxyBeanMethods = false)
    static class Base {}

    TestApp(Database database) {
        settings.putAll(database.springSettings());
        settings.put("spring.application.name", "test-app");
        settings.put("spring.main.banner-mode", "off");
        settings.put("spring.flyway.enabled", "false");
        settings.put("spring.kafka.bootstrap-servers", Ports.HOST + ":" + Ports.free());
        settings.put("waybill.relay.enabled", "false");
        settings.put(
                "spring.autoconfigure.exclude",
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration");
        settings.put("spring.data.jpa.repositories.enabled", "false");
    }

    TestApp withJpa() {
        settings.remove("spring.autoconfigure.exclude");
        sources.add(Accounts.Setup.class);
        return with("spring.jpa.hibernate.ddl-auto", "update");
    }

    TestApp withKafka() {
        return with("spring.kafka.bootstrap-servers", TestServers.kafka().bootstrap())
                .with("spring.kafka.consumer.heartbeat-interval", "200ms");
    }

    TestApp with(String setting, Object value) {
        settings.put(setting, value);
        return this;
    }

    /** Each is a bean's class, or the bean itself. */
    TestApp withBeans(Object... more) {
        for (Object bean : more) {
            if (bean instanceof Class<?> type) {
                sources.add(type);
            } else {
                beans.add(bean);
            }
        }
        return this;
    }

    ConfigurableApplicationContext start() {
        return new SpringApplicationBuilder(sources.toArray(Class<?>[]::new))
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties(settings)
                .initializers(context -> beans.forEach(
                        bean -> context.getBeanFactory().registerSingleton(TestServers.unique("bean"), bean)))
                .run();
    }
}
