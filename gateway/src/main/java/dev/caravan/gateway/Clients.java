package dev.caravan.gateway;

import dev.caravan.gateway.Destination.Agent;
import dev.caravan.gateway.Destination.AgentOfAllocation;
import dev.caravan.gateway.Destination.AnyAgent;
import dev.caravan.gateway.Destination.Leader;
import dev.caravan.gateway.Destination.Region;
import dev.caravan.gateway.Destination.Service;
import dev.caravan.transport.PeerName;
import dev.caravan.transport.Transport;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import reactor.netty.http.client.HttpClient;

/** How the gateway calls each destination. With TLS, a client accepts only the certificate of what it was meant for. */
final class Clients {
    private record Secured(SSLContext context, HttpClient client) {}

    private final HttpClient plain;
    private final Transport transport;
    private final Map<PeerName, Secured> secured = new ConcurrentHashMap<>();

    Clients(HttpClient plain, Transport transport) {
        this.plain = plain;
        this.transport = transport;
    }

    /** The start of a URL, for one of the addresses that the directory gives. */
    String url(Destination destination, String address) {
        return destination instanceof Region ? transport.checked(address) : transport.url(address);
    }

    HttpClient of(Destination destination) {
        if (!transport.isSecure()) {
            return plain;
        }
        PeerName peer = switch (destination) {
            case Service _, Leader _, Destination.ProcessOf _ -> PeerName.server(transport.region());
            case Agent _, AgentOfAllocation _, AnyAgent _ -> PeerName.client(transport.region());
            case Region(String name) -> PeerName.server(name);
        };
        SSLContext latest = transport.context(peer);
        return secured.compute(
                        peer, (_, known) -> known != null && known.context().equals(latest) ? known : secure(latest))
                .client();
    }

    private Secured secure(SSLContext context) {
        var netty = new JdkSslContext(
                context, true, null, IdentityCipherSuiteFilter.INSTANCE, null, ClientAuth.NONE, null, false);
        return new Secured(context, plain.secure(tls -> tls.sslContext(netty)));
    }
}
