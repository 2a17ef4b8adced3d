package dev.waybill.mistakes.anonymous;

import dev.waybill.EventType;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Configuration;

@AutoConfigurationPackage
@Configuration(proxyBeanMethods = false)
public class NoId {
    @EventType(name = "Nameless", aggregate = "a")
    record Nameless(String id) {}
}
