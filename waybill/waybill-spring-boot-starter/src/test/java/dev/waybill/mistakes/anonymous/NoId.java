package dev.waybill.mistakes.anonymous;

import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Configuration;
import dev.waybill.EventType;

@AutoConfigurationPackage
@Configuration(proxyBeanMethods = false)
public class NoId {
    @EventType(name = "Nameless", aggregate = "a")
    record Nameless(String id) {}
}
