package dev.caravan.agent.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.protocol.node.DerivedTokens;
import dev.caravan.protocol.node.Handover;
import dev.caravan.protocol.node.NodeLink;
import dev.caravan.transport.PeerName;
import dev.caravan.transport.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The cluster's API, as this node reaches it. */
public final class Gateway {

    private final URI address;
    private final Supplier<String> token;
    private final String nodeId;
    private final Transport transport;
    private final CountDownLatch hasJoined = new CountDownLatch(1);
    private volatile String region = "";
    private volatile boolean acl = true;
    private volatile @Nullable NodeLink link;

    /** The token is the node's own, and is empty until it has joined. */
    public Gateway(URI address, Supplier<String> token, String nodeId, Transport transport) {
        this.transport = transport;
        this.address = address;
        this.token = token;
        this.nodeId = nodeId;
    }

    public void joined(String name) {
        region = name;
    }

    public void linkedBy(NodeLink started) {
        link = started;
    }

    Optional<NodeLink> link() {
        return Optional.ofNullable(link);
    }

    public void learnOfAcls(boolean on) {
        acl = on;
        hasJoined.countDown();
    }

    /** Whether the cluster had ACLs on when the node last joined it. This waits for the first join. */
    public boolean enforcesAcls() throws InterruptedException {
        hasJoined.await();
        return acl;
    }

    /** Whether the node has joined a cluster without ACLs. */
    public boolean isKnownToBeOpen() {
        return !acl;
    }

    /** Empty until the node has joined. */
    String region() {
        return region;
    }

    String nodeId() {
        return nodeId;
    }

    /** Reads a path with the node's own token. */
    public InputStream read(String path) throws IOException, InterruptedException {
        return ask(request(path));
    }

    /** Posts JSON with the node's own token. */
    public InputStream post(String path, byte[] json, Duration patience) throws IOException, InterruptedException {
        return ask(request(path)
                .timeout(patience)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(json)));
    }

    private InputStream ask(HttpRequest.Builder request) throws IOException, InterruptedException {
        return bodyOf(send(asNode(request).build()));
    }

    private static InputStream bodyOf(HttpResponse<InputStream> response) throws IOException {
        if (response.statusCode() == 200) {
            return response.body();
        }
        try (InputStream cause = response.body()) {
            throw new IOException(new String(cause.readAllBytes(), UTF_8));
        }
    }

    /** Reads a path of another node's, showing a pass in place of this node's token. */
    public InputStream readWithPass(String path, String pass) throws IOException, InterruptedException {
        return bodyOf(send(request(path).header(Handover.PASS_HEADER, pass).build()));
    }

    /** Whether the control plane gave out this pass to the disk of one of this node's allocations. */
    public boolean issued(String pass, String allocationId) {
        String own = token.get();
        return !own.isEmpty() && DerivedTokens.same(Handover.passOf(own, allocationId), pass);
    }

    /** Has a request carry the node's own token. */
    public HttpRequest.Builder asNode(HttpRequest.Builder request) {
        String own = token.get();
        return own.isEmpty() ? request : request.setHeader("X-Nomad-Token", own);
    }

    /** A request that carries no token yet. */
    public HttpRequest.Builder request(String pathAndQuery) {
        return HttpRequest.newBuilder(
                URI.create(address.getScheme() + "://" + address.getRawAuthority() + pathAndQuery));
    }

    public HttpResponse<InputStream> send(HttpRequest request) throws IOException, InterruptedException {
        return transport
                .http(PeerName.server(transport.region()))
                .send(request, HttpResponse.BodyHandlers.ofInputStream());
    }
}
