package dev.caravan.dev;

import dev.caravan.cluster.ControlPlane;
import dev.caravan.dev.Teardown.Stage;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;

/**
 * Runs every service in this JVM, each in its own Spring context, all on one {@link ControlPlane}. The contexts start
 * while PostgreSQL and Kafka do, and wait only at the first bean that needs them.
 */
final class HostedServices {
    private final DataDirectory data;
    private final ServiceSettings settings;
    private final Teardown teardown;

    HostedServices(DataDirectory data, ServiceSettings settings, Teardown teardown) {
        this.data = data;
        this.settings = settings;
        this.teardown = teardown;
        // It warms up libraries on a spare core, and six contexts starting at once leave none.
        System.setProperty("spring.backgroundpreinitializer.ignore", "true");
    }

    void start(Stores stores, Socket publicPort) {
        CompletableFuture<ControlPlane> shared = Background.call(
                "connections",
                () -> teardown.add(
                        Stage.CONNECTIONS,
                        ControlPlane.connectWhile(stores.database().join(), stores.kafka())));
        CompletableFuture<Void> services = Background.all(Service.BEHIND_GATEWAY.stream()
                .map(service -> start(service, shared, () -> {}))
                .toList());
        CompletableFuture<?> gateway = start(Service.GATEWAY, shared, () -> {
            services.join();
            Ports.release(publicPort);
        });
        Background.all(List.of(stores.kafka(), shared, services, gateway)).join();
    }

    private CompletableFuture<?> start(
            Service service, CompletableFuture<ControlPlane> shared, SmartInitializingSingleton beforeListening) {
        ApplicationContextInitializer<GenericApplicationContext> hosting = context -> {
            // The empty name stops a closing context from closing what the others still use.
            context.registerBean(
                    "controlPlane", ControlPlane.class, shared::join, bean -> bean.setDestroyMethodName(""));
            context.registerBean("beforeListening", SmartInitializingSingleton.class, () -> beforeListening);
        };
        String[] arguments = settings.of(Instance.firstOf(service), data).entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new);
        return Background.call(
                service.folder(),
                () -> teardown.add(
                        service == Service.GATEWAY ? Stage.GATEWAY : Stage.SERVICES,
                        service.application()
                                .initializers(hosting)
                                .registerShutdownHook(false)
                                .logStartupInfo(false)
                                .run(arguments)));
    }
}
