package dev.waybill.console;

import dev.waybill.internal.operations.Monitor;
import dev.waybill.internal.operations.Pipeline;
import dev.waybill.operations.InboxOperations;
import dev.waybill.operations.OutboxOperations;
import dev.waybill.spring.WaybillAutoConfiguration;
import jakarta.servlet.Filter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/**
 * Serves {@code /waybill} from a servlet filter with a security chain of its own. It declares no
 * {@code SecurityFilterChain} bean, because that would switch off Boot's default one and so open the application.
 */
@AutoConfiguration(after = WaybillAutoConfiguration.class)
@ConditionalOnBean(Pipeline.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnBooleanProperty(name = "waybill.console.enabled", matchIfMissing = true)
@EnableConfigurationProperties(ConsoleProperties.class)
public final class WaybillConsoleAutoConfiguration {

    @Bean
    FilterRegistrationBean<Filter> waybillConsole(
            ConsoleProperties properties,
            Pipeline pipeline,
            Monitor monitor,
            OutboxOperations outbox,
            InboxOperations inbox,
            Environment environment) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(
                new ConsoleFilter(ConsoleSecurity.chain(properties), new Api(pipeline, monitor, outbox, inbox)));
        registration.addUrlPatterns("/waybill", "/waybill/*");
        // With users of its own it goes before the application's security, which does not know them.
        // Without, it goes after, and takes the user that the application has authenticated.
        int applicationSecurity = environment.getProperty("spring.security.filter.order", Integer.class, -100);
        registration.setOrder(applicationSecurity + (properties.hasUsers() ? -1 : 1));
        return registration;
    }
}
