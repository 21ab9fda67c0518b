package dev.caravan.dev;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The configuration of one Kafka server that is both broker and controller. */
record KafkaSettings(Path directory, int port, int publicPort, int controllerPort, String password) {
    static final String USER = "caravan";

    static KafkaSettings of(DataDirectory data, Ports ports, Secrets secrets) {
        return new KafkaSettings(
                data.resolve(KafkaServer.NAME),
                ports.pick("kafka"),
                ports.pick("kafka-public"),
                ports.pick("kafka-controller"),
                secrets.kafkaPassword());
    }

    /** Where services and agents log in. */
    String bootstrap() {
        return Ports.HOST + ":" + port;
    }

    /** Where anyone may connect, and do only what an ACL allows the anonymous user. */
    String publicBootstrap() {
        return Ports.HOST + ":" + publicPort;
    }

    Map<String, String> properties() {
        Map<String, String> all = new TreeMap<>();
        String controller = Ports.HOST + ":" + controllerPort;
        all.put("process.roles", "broker,controller");
        all.put("node.id", "1");
        all.put("log.dirs", directory.toString());
        all.put("controller.quorum.voters", "1@" + controller);
        all.put(
                "listeners",
                "CLUSTER://%s,PUBLIC://%s,CONTROLLER://%s".formatted(bootstrap(), publicBootstrap(), controller));
        all.put("inter.broker.listener.name", "CLUSTER");
        all.put("controller.listener.names", "CONTROLLER");
        all.put("auto.create.topics.enable", "false");
        addSecurity(all);
        addQuickRestart(all);
        addSmallFootprint(all);
        return all;
    }

    private void addSecurity(Map<String, String> all) {
        String login = "username=\"%s\" password=\"%s\"".formatted(USER, password);
        all.put("listener.security.protocol.map", "CLUSTER:SASL_PLAINTEXT,PUBLIC:PLAINTEXT,CONTROLLER:SASL_PLAINTEXT");
        all.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        all.put("super.users", "User:" + USER);
        all.put("sasl.enabled.mechanisms", "SCRAM-SHA-256");
        all.put("sasl.mechanism.inter.broker.protocol", "SCRAM-SHA-256");
        all.put(
                "listener.name.cluster.scram-sha-256.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required " + login + ";");
        // SCRAM credentials live in the metadata that the controller serves, so it cannot depend on them.
        all.put("sasl.mechanism.controller.protocol", "PLAIN");
        all.put("listener.name.controller.sasl.enabled.mechanisms", "PLAIN");
        all.put(
                "listener.name.controller.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required %s user_%s=\"%s\";"
                        .formatted(login, USER, password));
    }

    private void addQuickRestart(Map<String, String> all) {
        // After a kill the broker cannot register until its own last session has run out. Otherwise a short one only
        // risks that a stall takes the one broker out of service.
        boolean killed = Files.exists(directory.resolve("__cluster_metadata-0"))
                && !Files.exists(directory.resolve(".kafka_cleanshutdown"));
        all.put("broker.session.timeout.ms", killed ? "2000" : "9000");
        all.put("broker.heartbeat.interval.ms", "500");
        all.put("unclean.leader.election.enable", "true");
        // Recovery reads whatever follows the last checkpoint, which moves when a segment is full.
        all.put("log.segment.bytes", Integer.toString(32 << 20));
        all.put("log.flush.offset.checkpoint.interval.ms", "5000");
    }

    private static void addSmallFootprint(Map<String, String> all) {
        all.put("num.network.threads", "1");
        all.put("num.io.threads", "2");
        all.put("background.threads", "2");
        all.put("group.coordinator.threads", "1");
        all.put("log.cleaner.dedupe.buffer.size", Integer.toString(2 << 20));
        all.put("log.index.size.max.bytes", Integer.toString(1 << 20));
        all.put("log.retention.check.interval.ms", "30000");
        all.put("metadata.max.idle.interval.ms", "0");
        all.put("metric.reporters", "");
        all.put("group.initial.rebalance.delay.ms", "0");
        all.put("offsets.topic.num.partitions", "1");
        all.put("offsets.topic.replication.factor", "1");
        all.put("transaction.state.log.replication.factor", "1");
        all.put("transaction.state.log.min.isr", "1");
        all.put("share.coordinator.state.topic.replication.factor", "1");
        all.put("share.coordinator.state.topic.min.isr", "1");
    }

    @Override
    public String toString() {
        return "Kafka at " + bootstrap();
    }
}
