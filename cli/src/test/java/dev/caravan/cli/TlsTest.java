package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String PASSWORD = "only-a-test";
    private static final String NAME = "server.global.nomad";

    @TempDir
    Path directory;

    @Test
    void trustsOnlyTheNamedAuthorityAndNameAndPresentsItsOwnCertificate() throws Exception {
        KeyStore keys = selfSigned();
        String certificate = pem("CERTIFICATE", keys.getCertificate("key").getEncoded());
        String key =
                pem("PRIVATE KEY", keys.getKey("key", PASSWORD.toCharArray()).getEncoded());
        try (FakeCluster cluster = new FakeCluster(directory, mutualServer(keys), "https")) {
            cluster.on("GET /v1/jobs", "[]");
            assertThat(cluster.run("status", "-tls-skip-verify").exitCode())
                    .as("with no client certificate")
                    .isEqualTo(1);
            cluster.environment.putAll(Map.of("NOMAD_CLIENT_CERT", certificate, "NOMAD_CLIENT_KEY", key));

            assertThat(cluster.run("status", "-tls-server-name", NAME).err())
                    .as("with no authority")
                    .contains("TLS");
            assertThat(cluster.run("status", "-ca-cert", certificate).err())
                    .as("by the address")
                    .contains("TLS");
            assertThat(cluster.run("status", "-ca-cert", certificate, "-tls-server-name", "other")
                            .err())
                    .contains("not for other");
            assertThat(cluster.calls).isEmpty();

            assertThat(cluster.run("status", "-ca-cert", certificate, "-tls-server-name", NAME)
                            .out())
                    .contains("No running jobs");
            assertThat(cluster.run("status", "-tls-skip-verify").out()).contains("No running jobs");

            Path marked =
                    Files.writeString(directory.resolve("marked"), "\uFEFF" + Files.readString(Path.of(certificate)));
            assertThat(cluster.run("status", "-ca-cert", marked.toString(), "-tls-server-name", NAME)
                            .out())
                    .as("with a byte-order mark")
                    .contains("No running jobs");
            assertThat(cluster.run("status", "-ca-cert", key).err()).contains(key + " cannot be read as a certificate");
        }
    }

    private KeyStore selfSigned() throws Exception {
        Path file = directory.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process generate = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-alias",
                        "key",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=dns:" + NAME,
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        PASSWORD)
                .start();
        assertThat(generate.waitFor()).isZero();
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    private String pem(String label, byte[] content) throws IOException {
        String text = "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(content));
        return Files.writeString(directory.resolve(label), text).toString();
    }

    private static HttpsServer mutualServer(KeyStore keys) throws Exception {
        KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
        identity.init(keys, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = context.getDefaultSSLParameters();
                parameters.setNeedClientAuth(true);
                connection.setSSLParameters(parameters);
            }
        });
        return server;
    }
}
