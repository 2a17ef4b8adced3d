package dev.waybill.console;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.authentication.www.BasicAuthenticationFilter;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRequestAttributeHandler;
import org.springframework.web.filter.CompositeFilter;

/** Who may look, who may act, and the CSRF check, from Spring Security's filters. */
final class ConsoleSecurity {
    private static final String VIEWER = "WAYBILL_VIEWER";
    private static final String OPERATOR = "WAYBILL_OPERATOR";
    private static final String APPLICATION_TOKEN = ConsoleSecurity.class.getName() + ".applicationToken";

    /** @param headers what a request that changes something must send, along with its cookies */
    record Session(String user, boolean operator, Map<String, String> headers) {}

    private ConsoleSecurity() {}

    static Filter chain(ConsoleProperties properties) {
        AuthenticationEntryPoint challenge = (request, response, failure) -> {
            if (properties.hasUsers()) {
                response.setHeader("WWW-Authenticate", "Basic realm=\"Waybill\", charset=\"UTF-8\"");
            }
            Replies.problem(
                    response,
                    401,
                    properties.hasUsers()
                            ? "Sign in."
                            : "Sign in to the application, or set waybill.console.operator.password.");
        };
        List<Filter> filters = new ArrayList<>();
        if (properties.hasUsers()) {
            filters.add((request, response, next) -> {
                try {
                    next.doFilter(request, response);
                } finally {
                    SecurityContextHolder.clearContext();
                }
            });
            filters.add(new BasicAuthenticationFilter(
                    new ProviderManager(new DaoAuthenticationProvider(users(properties))), challenge));
        }
        filters.add((request, response, next) -> {
            HttpServletResponse http = (HttpServletResponse) response;
            boolean reads = Set.of("GET", "HEAD").contains(((HttpServletRequest) request).getMethod());
            if (!new AuthenticationTrustResolverImpl().isAuthenticated(user())) {
                challenge.commence(
                        (HttpServletRequest) request,
                        http,
                        new org.springframework.security.authentication.InsufficientAuthenticationException(
                                "anonymous"));
            } else if (has(OPERATOR) || (reads && has(VIEWER))) {
                request.setAttribute(APPLICATION_TOKEN, request.getAttribute(CsrfToken.class.getName()));
                next.doFilter(request, response);
            } else {
                Replies.problem(http, 403, "This needs the role " + (reads ? VIEWER : OPERATOR) + ".");
            }
        });
        filters.add(csrf());
        CompositeFilter chain = new CompositeFilter();
        chain.setFilters(filters);
        return chain;
    }

    private static InMemoryUserDetailsManager users(ConsoleProperties properties) {
        InMemoryUserDetailsManager users = new InMemoryUserDetailsManager();
        add(users, properties.viewer().username(), properties.viewer().password(), VIEWER);
        add(users, properties.operator().username(), properties.operator().password(), OPERATOR);
        return users;
    }

    private static void add(InMemoryUserDetailsManager users, String name, @Nullable String password, String role) {
        if (password != null && ConsoleProperties.isSet(password)) {
            users.createUser(User.withUsername(name)
                    .password(password.matches("\\{[\\w@-]+}.+") ? password : "{noop}" + password)
                    .roles(role)
                    .build());
        }
    }

    /** Browsers send Basic credentials by themselves, so those need this check as much as a session does. */
    private static Filter csrf() {
        CookieCsrfTokenRepository tokens = new CookieCsrfTokenRepository();
        tokens.setCookieName("WAYBILL-CSRF");
        tokens.setHeaderName("X-Waybill-CSRF");
        tokens.setCookieCustomizer(cookie -> cookie.sameSite("Strict"));
        CsrfFilter filter = new CsrfFilter(tokens);
        // Its name is what keeps a filter from running twice, and the application may have a CsrfFilter too.
        filter.setBeanName("waybillCsrf");
        filter.setRequestHandler(new CsrfTokenRequestAttributeHandler() {
            @Override
            public @Nullable String resolveCsrfTokenValue(HttpServletRequest request, CsrfToken token) {
                return request.getHeader(token.getHeaderName());
            }
        });
        filter.setAccessDeniedHandler((request, response, denied) ->
                Replies.problem(response, 403, "Send the cookie and the headers that GET /waybill/api/session gives."));
        return filter;
    }

    static Session session(HttpServletRequest request) {
        Map<String, String> headers = new HashMap<>();
        for (String attribute : List.of(APPLICATION_TOKEN, CsrfToken.class.getName())) {
            if (request.getAttribute(attribute) instanceof CsrfToken token) {
                headers.put(token.getHeaderName(), token.getToken());
            }
        }
        return new Session(userName(), has(OPERATOR), headers);
    }

    static String userName() {
        return requireNonNull(user()).getName();
    }

    private static boolean has(String role) {
        return AuthorityUtils.authorityListToSet(requireNonNull(user()).getAuthorities())
                .contains("ROLE_" + role);
    }

    private static @Nullable Authentication user() {
        return SecurityContextHolder.getContext().getAuthentication();
    }
}
