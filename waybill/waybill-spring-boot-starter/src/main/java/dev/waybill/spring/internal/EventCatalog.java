package dev.waybill.spring.internal;

import static java.util.Objects.requireNonNull;

import dev.waybill.EventType;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.wire.EventClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/** Checks the application's event classes at its start, so that a mistake does not wait for the first event. */
public final class EventCatalog {
    private final Map<String, Class<?>> byName = new HashMap<>();

    /** Takes in the classes in the packages of the {@code @SpringBootApplication}. */
    public EventCatalog(ApplicationContext context) {
        ClassPathScanningCandidateComponentProvider scanner = new ClassPathScanningCandidateComponentProvider(false) {
            @Override
            protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
                return definition.getMetadata().isConcrete();
            }
        };
        scanner.setResourceLoader(context);
        scanner.addIncludeFilter(new AnnotationTypeFilter(EventType.class, false));
        BeanFactory beans = context.getAutowireCapableBeanFactory();
        for (String root :
                AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.<String>of()) {
            scanner.findCandidateComponents(root)
                    .forEach(found -> add(ClassUtils.resolveClassName(
                            requireNonNull(found.getBeanClassName()), context.getClassLoader())));
        }
    }

    public EventClass add(Class<?> type) {
        EventClass event = EventClass.of(type);
        Class<?> other = byName.putIfAbsent(event.name(), type);
        if (other != null && !other.equals(type)) {
            throw new SetupException(
                    other.getName() + " and " + type.getName() + " both have the event name '" + event.name() + "'.",
                    "Give each event its own name. For an older version of one event, keep one class and add an Upcaster.");
        }
        return event;
    }
}
