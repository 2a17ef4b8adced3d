package dev.waybill.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;

/** On a {@code @SpringBootTest}: keeps Waybill away from Kafka, and provides {@link TestOutbox} and {@link TestInbox}. */
@Documented
@java.lang.annotation.Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Import({TestOutbox.class, TestInbox.class})
@TestPropertySource(properties = {"waybill.relay.enabled=false", "waybill.inbox.enabled=false"})
public @interface AutoConfigureWaybill {}
