package dev.waybill.spring.internal.inbox;

import static java.util.Objects.requireNonNull;

import dev.waybill.InboxListener;
import dev.waybill.internal.wire.EventClass;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the {@link InboxListener} methods of all beans, lazy ones too. */
final class ListenerMethods {
    private ListenerMethods() {}

    static Map<String, Map<EventClass, Consumer<Object>>> find(ConfigurableListableBeanFactory beans) {
        Map<String, Map<EventClass, Consumer<Object>>> consumers = new TreeMap<>();
        for (String name : beans.getBeanNamesForType(Object.class, false, false)) {
            Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
            if (type == null) {
                continue;
            }
            MethodIntrospector.MetadataLookup<InboxListener> lookup =
                    method -> AnnotatedElementUtils.findMergedAnnotation(method, InboxListener.class);
            MethodIntrospector.selectMethods(type, lookup).forEach((method, listener) -> {
                Object bean = beans.getBean(name);
                Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
                ReflectionUtils.makeAccessible(invocable);
                consumers
                        .computeIfAbsent(
                                requireNonNull(beans.resolveEmbeddedValue(listener.value())),
                                consumer -> new HashMap<>())
                        .put(
                                EventClass.of(method.getParameterTypes()[0]),
                                event -> ReflectionUtils.invokeMethod(invocable, bean, event));
            });
        }
        return consumers;
    }
}
