package dev.caravan.gateway;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class AcceptingTest {
    private static final int WAITING = 40;

    @Test
    void oneTurnAcceptsEveryConnectionThatCameWhileTheLoopWasBusy() throws Exception {
        DisposableServer server =
                new Accepting().apply(HttpServer.create().host("127.0.0.1")).bindNow();
        try {
            var turn = new FirstTurn();
            server.channel().pipeline().addFirst(turn);

            server.channel()
                    .eventLoop()
                    .submit(() -> {
                        for (int i = 0; i < WAITING; i++) {
                            new Socket(server.host(), server.port()).close();
                        }
                        return null;
                    })
                    .get(1, MINUTES);

            assertThat(turn.accepted.get(1, MINUTES)).isEqualTo(WAITING);
        } finally {
            server.disposeNow();
        }
    }

    private static final class FirstTurn extends ChannelInboundHandlerAdapter {
        private final CompletableFuture<Integer> accepted = new CompletableFuture<>();
        private int count;

        @Override
        public void channelRead(ChannelHandlerContext context, Object connection) {
            count++;
            context.fireChannelRead(connection);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            accepted.complete(count);
            context.fireChannelReadComplete();
        }
    }
}
