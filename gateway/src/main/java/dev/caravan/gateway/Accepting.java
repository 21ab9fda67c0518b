package dev.caravan.gateway;

import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannelRecvByteBufAllocator;
import io.netty.util.NetUtil;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/**
 * Accepts every waiting connection in one turn of the event loop. Netty takes just one, and a flood makes turns so long
 * that a newcomer would wait in the kernel's queue, with neither an answer nor a 429, until the flood was over.
 */
@Component
class Accepting implements NettyServerCustomizer {
    @Override
    public HttpServer apply(HttpServer server) {
        return server.option(
                ChannelOption.RECVBUF_ALLOCATOR,
                new ServerChannelRecvByteBufAllocator()
                        .respectMaybeMoreData(false)
                        .maxMessagesPerRead(NetUtil.SOMAXCONN));
    }
}
