package dev.caravan.dev;

import dev.caravan.cluster.ClusterSettings;
import dev.caravan.cluster.KafkaOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * PostgreSQL and Kafka, starting side by side.
 *
 * @param database gives the way to both as soon as PostgreSQL serves
 */
record Stores(CompletableFuture<ClusterSettings> database, CompletableFuture<?> kafka) {
    static Stores start(DevOptions options, DataDirectory data, Ports ports, Teardown teardown) {
        Secrets secrets = Secrets.of(data);
        KafkaSettings kafka = KafkaSettings.of(data, ports, secrets);
        return new Stores(
                Background.call(
                        Postgres.NAME,
                        () -> new ClusterSettings(
                                Postgres.start(data, ports, secrets.databasePassword(), teardown),
                                Postgres.USER,
                                secrets.databasePassword(),
                                kafka.bootstrap(),
                                kafka.publicBootstrap(),
                                KafkaSettings.USER,
                                secrets.kafkaPassword(),
                                secrets.clusterKey(),
                                options.region,
                                Ports.HOST,
                                KafkaOptions.DEFAULT)),
                Background.call(KafkaServer.NAME, () -> {
                    if (options.split) {
                        KafkaServer.startAsChild(kafka, data, teardown);
                    } else {
                        KafkaServer.startHere(kafka, teardown);
                    }
                    return kafka;
                }));
    }

    ClusterSettings awaitBoth() {
        Background.all(List.of(database, kafka)).join();
        return database.join();
    }
}
