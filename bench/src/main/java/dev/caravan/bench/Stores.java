package dev.caravan.bench;

import dev.caravan.protocol.KafkaAccess;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ReplicaInfo;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** The PostgreSQL and Kafka of a testbed, reached as its operator would. */
final class Stores implements AutoCloseable {
    private static final String USER = "caravan";
    private static final int BROKER = 1;

    private final String jdbcUrl;
    private final String databasePassword;
    private final Admin kafka;

    Stores(Path data) throws IOException {
        Properties secrets = read(data.resolve("secrets.properties"));
        Properties ports = read(data.resolve("ports.properties"));
        jdbcUrl = "jdbc:postgresql://127.0.0.1:%s/postgres".formatted(ports.getProperty("postgres"));
        databasePassword = secrets.getProperty("database-password");
        kafka = Admin.create(
                new KafkaAccess("127.0.0.1:" + ports.getProperty("kafka"), USER, secrets.getProperty("kafka-password"))
                        .clientSettings());
    }

    private static Properties read(Path file) throws IOException {
        Properties properties = new Properties();
        try (BufferedReader text = Files.newBufferedReader(file)) {
            properties.load(text);
        }
        return properties;
    }

    /** Has Kafka keep every topic's records for only so long. */
    void retainInKafka(Duration retention) throws InterruptedException {
        List<AlterConfigOp> changes = Stream.of(TopicConfig.RETENTION_MS_CONFIG, TopicConfig.SEGMENT_MS_CONFIG)
                .map(name -> new AlterConfigOp(
                        new ConfigEntry(name, Long.toString(retention.toMillis())), AlterConfigOp.OpType.SET))
                .toList();
        Map<ConfigResource, Collection<AlterConfigOp>> byTopic = new HashMap<>();
        await(kafka.listTopics().names())
                .forEach(topic -> byTopic.put(new ConfigResource(ConfigResource.Type.TOPIC, topic), changes));
        await(kafka.incrementalAlterConfigs(byTopic).all());
    }

    long kafkaBytes() throws InterruptedException {
        return await(kafka.describeLogDirs(List.of(BROKER)).allDescriptions()).values().stream()
                .flatMap(directories -> directories.values().stream())
                .flatMap(directory -> directory.replicaInfos().values().stream())
                .mapToLong(ReplicaInfo::size)
                .sum();
    }

    /** What the rows of {@code change_log} hold. The table's files also hold deleted rows, until a vacuum. */
    long logBytes() {
        return query("select sum(octet_length(batch) + octet_length(answers)) from change_log");
    }

    long databaseBytes() {
        return query("select pg_database_size(current_database())");
    }

    private long query(String sql) {
        try (Connection connection = DriverManager.getConnection(jdbcUrl, USER, databasePassword);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException failure) {
            throw new Abandoned("PostgreSQL did not answer: " + failure.getMessage());
        }
    }

    private static <T> T await(KafkaFuture<T> answer) throws InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException failure) {
            throw new Abandoned("Kafka did not answer: " + failure.getMessage());
        }
    }

    @Override
    public void close() {
        kafka.close(Duration.ZERO);
    }
}
