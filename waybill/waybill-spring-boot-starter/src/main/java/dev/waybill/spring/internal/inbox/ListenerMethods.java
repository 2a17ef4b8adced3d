package dev.waybill.spring.internal.inbox;

import dev.waybill.EventType;
import dev.waybill.InboxListener;
import dev.waybill.Received;
import dev.waybill.internal.SetupException;
import dev.waybill.internal.inbox.Handler;
import dev.waybill.internal.wire.EventClass;
import dev.waybill.spring.internal.EventCatalog;
import dev.waybill.spring.internal.EventObservations;
import dev.waybill.spring.internal.WaybillProperties;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the {@link InboxListener} methods of all beans, lazy ones too, and checks them. */
record ListenerMethods(
        ConfigurableListableBeanFactory beans,
        EventCatalog catalog,
        WaybillProperties.Topics topics,
        EventObservations observations) {
    private static final String SIGNATURES =
            "Make it a void instance method, not private or final, with one parameter: an @EventType class, a Received of one, or a List of either.";

    Map<String, List<Handler>> find() {
        Map<String, List<Handler>> consumers = new TreeMap<>();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
            if (type == null
                    || ScopedProxyUtils.isScopedTarget(name)
                    || type.getName().startsWith("org.springframework.")) {
                continue;
            }
            MethodIntrospector.MetadataLookup<InboxListener> lookup =
                    method -> AnnotatedElementUtils.findMergedAnnotation(method, InboxListener.class);
            MethodIntrospector.selectMethods(type, lookup).forEach((method, listener) -> {
                String consumer = consumerName(listener, method);
                Handler handler = handler(consumer, listener, method, beans.getBean(name));
                List<Handler> handlers = consumers.computeIfAbsent(consumer, unseen -> new ArrayList<>());
                if (handlers.stream()
                        .anyMatch(other ->
                                other.event().name().equals(handler.event().name()))) {
                    throw mistake(
                            method,
                            "is the second handler of " + handler.event().name() + " in the consumer " + consumer,
                            "Merge the two, or give one a consumer name of its own.");
                }
                handlers.add(handler);
            });
        }
        return consumers;
    }

    private String consumerName(InboxListener listener, Method method) {
        String name =
                String.valueOf(beans.resolveEmbeddedValue(listener.value())).strip();
        if (!name.matches("[A-Za-z0-9._-]{1,200}")) {
            throw mistake(
                    method, "names the consumer '" + name + "'", "Use 1 to 200 of A-Z, a-z, 0-9, '.', '_' and '-'.");
        }
        return name;
    }

    private Handler handler(String consumer, InboxListener listener, Method method, Object bean) {
        boolean hiddenByProxy = AopUtils.isAopProxy(bean)
                && (Modifier.isPrivate(method.getModifiers()) || Modifier.isFinal(method.getModifiers()));
        if (method.getParameterCount() != 1
                || method.getReturnType() != void.class
                || Modifier.isStatic(method.getModifiers())
                || hiddenByProxy) {
            throw mistake(method, "cannot be a handler", SIGNATURES);
        }
        refuseLeavingTheTransaction(method);
        ResolvableType parameter = ResolvableType.forMethodParameter(method, 0, ClassUtils.getUserClass(bean));
        boolean list = parameter.toClass() == List.class;
        ResolvableType element = list ? parameter.getGeneric(0) : parameter;
        boolean wrapped = element.toClass() == Received.class;
        Class<?> eventType = (wrapped ? element.getGeneric(0) : element).toClass();
        if (!eventType.isAnnotationPresent(EventType.class)) {
            throw mistake(method, "takes " + parameter + ", which names no event", SIGNATURES);
        }
        EventClass event = catalog.add(eventType);
        Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
        ReflectionUtils.makeAccessible(invocable);
        return new Handler(event, topics.of(event.aggregateType()), list, List.of(listener.noRetryFor()), received -> {
            List<?> arguments = wrapped
                    ? List.copyOf(received)
                    : received.stream().map(Received::event).toList();
            observations.handling(
                    consumer,
                    event,
                    received,
                    () -> ReflectionUtils.invokeMethod(invocable, bean, list ? arguments : arguments.get(0)));
        });
    }

    /** Its effects would then commit, or not, apart from the inbox's record of the event. */
    private static void refuseLeavingTheTransaction(Method method) {
        Transactional own = AnnotatedElementUtils.findMergedAnnotation(method, Transactional.class);
        Transactional transactional = own != null
                ? own
                : AnnotatedElementUtils.findMergedAnnotation(method.getDeclaringClass(), Transactional.class);
        if (transactional != null
                && Set.of(Propagation.REQUIRES_NEW, Propagation.NOT_SUPPORTED, Propagation.NEVER)
                        .contains(transactional.propagation())) {
            throw mistake(
                    method,
                    "leaves the inbox's transaction with " + transactional.propagation(),
                    "Remove @Transactional: the handler already runs in one.");
        }
        if (AnnotatedElementUtils.hasAnnotation(method, org.springframework.scheduling.annotation.Async.class)) {
            throw mistake(
                    method,
                    "leaves the inbox's transaction with @Async",
                    "Remove it, and raise waybill.inbox.concurrency.");
        }
    }

    private static SetupException mistake(Method method, String what, String remedy) {
        return new SetupException(
                "The @InboxListener " + ClassUtils.getQualifiedMethodName(method) + " " + what + ".", remedy);
    }
}
