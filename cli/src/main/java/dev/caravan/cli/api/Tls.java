package dev.caravan.cli.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.caravan.cli.terminal.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** How to trust an https cluster and prove who is calling. Files are PEM; an empty setting is unset. */
public record Tls(
        String caFile,
        String caDirectory,
        String certificateFile,
        String keyFile,
        String serverName,
        boolean skipVerify) {
    private static final char[] NO_PASSWORD = {};

    SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity(), trust(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new Failure("The TLS files cannot be used: " + e.getMessage());
        } catch (IOException e) {
            throw Failure.ofFile("read", String.valueOf(e.getMessage()), e);
        }
    }

    private TrustManager[] trust() throws GeneralSecurityException, IOException {
        List<Path> files = new ArrayList<>();
        if (!caFile.isEmpty()) {
            files.add(Path.of(caFile));
        } else if (!caDirectory.isEmpty()) {
            try (Stream<Path> listed = Files.list(Path.of(caDirectory))) {
                listed.filter(Files::isRegularFile).forEach(files::add);
            }
        }
        KeyStore authorities = emptyStore();
        for (Path file : files) {
            for (Certificate certificate : certificates(file)) {
                authorities.setCertificateEntry("ca-" + authorities.size(), certificate);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(caFile.isEmpty() && caDirectory.isEmpty() ? null : authorities);
        TrustManager[] standard = factory.getTrustManagers();
        return skipVerify || !serverName.isEmpty()
                ? new TrustManager[] {new NamedTrust((X509TrustManager) standard[0], serverName, skipVerify)}
                : standard;
    }

    private KeyManager[] identity() throws GeneralSecurityException, IOException {
        if (certificateFile.isEmpty() != keyFile.isEmpty()) {
            throw new Failure("A client certificate needs both -client-cert and -client-key.");
        }
        if (certificateFile.isEmpty()) {
            return new KeyManager[0];
        }
        Certificate[] chain = certificates(Path.of(certificateFile));
        KeyStore store = emptyStore();
        store.setKeyEntry("client", KeyFile.read(Path.of(keyFile), chain[0].getPublicKey()), NO_PASSWORD, chain);
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private static Certificate[] certificates(Path file) throws IOException {
        // The JDK sees a certificate only at the start of a line, and would pass over one behind a byte-order mark.
        String text = Files.readString(file, ISO_8859_1).replace("-----BEGIN", "\n-----BEGIN");
        try {
            Certificate[] found = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(text.getBytes(ISO_8859_1)))
                    .toArray(Certificate[]::new);
            if (found.length == 0) {
                throw new Failure(file + " holds no certificate.");
            }
            return found;
        } catch (CertificateException e) {
            throw new Failure(file + " cannot be read as a certificate: " + e.getMessage());
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
