package dev.waybill.mistakes.twins;

import dev.waybill.AggregateId;
import dev.waybill.EventType;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Configuration;

@AutoConfigurationPackage
@Configuration(proxyBeanMethods = false)
public class Twins {
    @EventType(name = "Same", aggregate = "a")
    record One(@AggregateId String id) {}

    @EventType(name = "Same", aggregate = "a")
    record Other(@AggregateId String id) {}
}
