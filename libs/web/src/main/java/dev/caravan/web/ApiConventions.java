package dev.caravan.web;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.acl.Insider;
import dev.caravan.model.json.Json;
import dev.caravan.model.state.StateSource;
import dev.caravan.transport.Door;
import dev.caravan.web.identity.IdentityCredential;
import dev.caravan.web.monitor.LogReader;
import dev.caravan.web.monitor.MonitorController;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Optional;
import org.apache.catalina.core.StandardHost;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.Ordered;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Sets an application up to serve the API. It comes first, so that Spring Boot's conditions see its defaults. */
@AutoConfiguration
@AutoConfigureOrder(Ordered.HIGHEST_PRECEDENCE)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@PropertySource("classpath:dev/caravan/web/defaults.properties")
class ApiConventions {
    static {
        SpringDocUtils.getConfig().addRequestWrapperToIgnore(Query.class, Caller.class, Permit.class);
    }

    @Bean
    @ConditionalOnBooleanProperty("caravan.acl.enabled")
    StateAuthenticator stateAuthenticator(ObjectProvider<StateSource> states, ObjectProvider<Credential> credentials) {
        return new StateAuthenticator(
                SingletonSupplier.of(states::getObject)::obtain,
                SingletonSupplier.of(() -> credentials.orderedStream().toList())::obtain,
                InstantSource.system());
    }

    @Bean
    @ConditionalOnBooleanProperty("caravan.acl.enabled")
    Credential identityCredential() {
        return new IdentityCredential();
    }

    @Bean
    Gate gate(ObjectProvider<Authenticator> authenticator) {
        return new Gate(authenticator.getIfAvailable(() -> Authenticator.OFF));
    }

    /** Spring's own handling of bodies is consulted before anything that a configurer adds, so these go in directly. */
    @Bean
    WebMvcRegistrations jsonBodies(
            Gate gate,
            ObjectProvider<StateSource> states,
            @Value("${caravan.api.max-body-bytes:8388608}") int maxBodyBytes) {
        RequestMappingHandlerAdapter adapter = new RequestMappingHandlerAdapter() {
            @Override
            public void afterPropertiesSet() {
                super.afterPropertiesSet();
                var arguments = new ArrayList<>(requireNonNull(getArgumentResolvers()));
                arguments.addFirst(new BodyArgument(maxBodyBytes));
                arguments.addFirst(new QueryArgument(SingletonSupplier.of(states::getObject)::obtain));
                arguments.addFirst(gate);
                setArgumentResolvers(arguments);
                var answers = new ArrayList<>(requireNonNull(getReturnValueHandlers()));
                answers.addFirst(new JsonAnswer());
                setReturnValueHandlers(answers);
            }
        };
        return new WebMvcRegistrations() {
            @Override
            public RequestMappingHandlerAdapter getRequestMappingHandlerAdapter() {
                return adapter;
            }
        };
    }

    @Bean
    WebMvcConfigurer apiConfigurer(
            Gate gate,
            @Value("${caravan.cluster.region:global}") String region,
            @Value("${caravan.api.max-writes-in-flight:512}") int writesInFlight) {
        return new WebMvcConfigurer() {
            @Override
            public void addInterceptors(InterceptorRegistry registry) {
                if (!region.isEmpty()) {
                    registry.addInterceptor(new RegionCheck(region));
                }
                registry.addInterceptor(gate);
                // Nodes call these, and a join stands in for a heartbeat.
                registry.addInterceptor(new WritesInFlight(writesInFlight)).excludePathPatterns("/v1/internal/**");
            }

            @Override
            public void configureMessageConverters(HttpMessageConverters.ServerBuilder converters) {
                converters.withJsonConverter(new JacksonJsonHttpMessageConverter(Json.API));
            }
        };
    }

    @Bean
    InsiderCredential insiderCredential(ObjectProvider<Insider.Recogniser> insiders) {
        return new InsiderCredential(insiders.getIfAvailable(() -> (_, _) -> Optional.empty()));
    }

    @Bean
    DoorFilter doorFilter(Door door) {
        return new DoorFilter(door);
    }

    @Bean
    PlainErrors plainErrors() {
        return new PlainErrors();
    }

    @Bean
    ApiSchemas apiSchemas() {
        return new ApiSchemas();
    }

    @Bean
    SharedParameters sharedParameters() {
        return new SharedParameters();
    }

    @Bean
    MetricsController metricsController() {
        return new MetricsController();
    }

    @Bean
    MonitorController monitorController(ObjectProvider<LogReader.Opener> readers) {
        return new MonitorController(readers);
    }

    @Bean
    Probes probes(ApplicationAvailability availability) {
        return new Probes(availability);
    }

    @Bean
    Draining draining(
            @Value("${caravan.shutdown.notice}") String notice, @Value("${caravan.shutdown.drain}") String drain) {
        return new Draining(DurationStyle.detectAndParse(notice), DurationStyle.detectAndParse(drain));
    }

    @Bean
    RequestTimes requestTimes(@Value("${spring.application.name:}") String service) {
        return new RequestTimes(service);
    }

    @Bean
    JobPaths jobPaths() {
        return new JobPaths();
    }

    @Bean
    TomcatConnectorCustomizer verbatimRequests() {
        return connector -> {
            connector.setEncodedSolidusHandling("passthrough");
            connector.setEncodedReverseSolidusHandling("passthrough");
            // curl labels what it sends as a form, and Tomcat would consume such a body in search of parameters.
            connector.setParseBodyMethods("");
        };
    }

    @Bean
    TomcatContextCustomizer plainErrorPages() {
        // The innermost valve reports, so this one is added last, after the one that Spring Boot adds.
        return context -> {
            StandardHost host = (StandardHost) context.getParent();
            host.setErrorReportValveClass("");
            host.addLifecycleListener(event -> {
                if (event.getType().equals(StandardHost.BEFORE_START_EVENT)) {
                    host.getPipeline().addValve(new PlainErrorValve());
                }
            });
        };
    }

    @Bean
    SmartInitializingSingleton declaredCapabilities(
            @Qualifier("requestMappingHandlerMapping") ObjectProvider<RequestMappingHandlerMapping> routes) {
        return () -> routes.getObject().getHandlerMethods().forEach((route, method) -> {
            if (method.getBeanType().getName().startsWith("dev.caravan.")
                    && !method.hasMethodAnnotation(Requires.class)) {
                throw new IllegalStateException(
                        "the route %s declares no capability: add @Requires to %s".formatted(route, method));
            }
        });
    }
}
