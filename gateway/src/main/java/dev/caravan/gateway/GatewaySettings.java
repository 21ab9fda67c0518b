package dev.caravan.gateway;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * What an operator can change about forwarding.
 *
 * @param hold how long a request waits for someone who can answer it
 * @param maxWebsocketMessage the largest message that passes in either direction
 * @param readsPerSecond how many one client address may begin, or 0 for any number
 * @param maxOpenRequests how many may be under way, or 0 for as many as the limit on open files allows
 * @param breakerWindow how many of an instance's latest requests its circuit breaker judges it by
 * @param breakerPause how long an instance is passed over once half of those have failed
 */
@ConfigurationProperties("caravan.gateway")
record GatewaySettings(
        @DefaultValue("5s") Duration hold,
        @DefaultValue("16MB") DataSize maxWebsocketMessage,
        @DefaultValue("50000") int readsPerSecond,
        @DefaultValue("20000") int writesPerSecond,
        @DefaultValue("0") int maxOpenRequests,
        @DefaultValue("6") int breakerWindow,
        @DefaultValue("5s") Duration breakerPause) {}
