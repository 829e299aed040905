package bullring;

import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executors;

/** Serves at BULLRING_LISTEN. */
final class Listener {
    private static final String DEFAULT_ADDRESS = "127.0.0.1:50051";
    private static final String UNIX = "unix:";

    private Listener() {}

    static void serve(ServerServiceDefinition service) {
        String address = System.getenv().getOrDefault("BULLRING_LISTEN", DEFAULT_ADDRESS);
        try {
            WarmUp.run();
            if (address.startsWith(UNIX)) {
                InetAddress loopback = InetAddress.getLoopbackAddress();
                Server server = start(service, new InetSocketAddress(loopback, 0));
                relay(address.substring(UNIX.length()), new InetSocketAddress(loopback, server.getPort()));
            } else {
                URI place = URI.create("grpc://" + address);
                start(service, new InetSocketAddress(place.getHost(), place.getPort())).awaitTermination();
            }
        } catch (IOException | InterruptedException error) {
            System.err.println("cannot listen on " + address + ": " + error);
            System.exit(1);
        }
    }

    private static Server start(ServerServiceDefinition service, InetSocketAddress address)
            throws IOException {
        // Otherwise Netty fills the log with a warning that a sandbox has no network card.
        System.setProperty("io.netty.machineId", "02:00:00:00:00:01");
        return NettyServerBuilder.forAddress(address)
                .executor(Executors.newSingleThreadExecutor())
                .addService(service)
                .build()
                .start();
    }

    /** Netty needs a native library for Unix sockets, which Debian lacks. The JDK needs none. */
    private static void relay(String path, InetSocketAddress server) throws IOException {
        try (var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            socket.bind(UnixDomainSocketAddress.of(path));
            while (true) {
                SocketChannel outer = socket.accept();
                SocketChannel inner = SocketChannel.open(server);
                inner.setOption(StandardSocketOptions.TCP_NODELAY, true);
                new Thread(() -> copy(outer, inner)).start();
                new Thread(() -> copy(inner, outer)).start();
            }
        }
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
        try (from; to) {
            while (from.read(buffer.clear()) >= 0) {
                buffer.flip();
                while (buffer.hasRemaining()) to.write(buffer);
            }
        } catch (IOException closed) {
            // One side hung up, and now both are closed.
        }
    }
}
