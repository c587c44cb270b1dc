package dev.dataflow.benchmarks.harness;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Passes loopback connections on to a server, later but no slower: bytes are held back while more are read. */
final class DelayProxy implements Closeable {
    private record Packet(ByteBuffer bytes, long due) {}

    private interface Pump {
        void run() throws IOException, InterruptedException;
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final long eachWay;

    DelayProxy(URI server, Duration roundTrip) throws IOException {
        eachWay = roundTrip.toNanos() / 2;
        start(listener, () -> {
            while (!listener.isClosed()) {
                Socket near = listener.accept();
                Socket far = new Socket(server.getHost(), server.getPort() < 0 ? 5432 : server.getPort());
                forward(near, far);
                forward(far, near);
            }
        });
    }

    String authority() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    private void forward(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Packet> underWay = new ArrayBlockingQueue<>(64);
        start(to, () -> {
            byte[] buffer = new byte[65_536];
            int length;
            do {
                length = from.getInputStream().read(buffer);
                underWay.put(new Packet(
                        ByteBuffer.wrap(Arrays.copyOf(buffer, Math.max(length, 0))), System.nanoTime() + eachWay));
            } while (length > 0);
        });
        WritableByteChannel out = Channels.newChannel(to.getOutputStream());
        start(from, () -> {
            for (Packet packet = underWay.take(); packet.bytes.hasRemaining(); packet = underWay.take()) {
                while (packet.due - System.nanoTime() > 0) {
                    LockSupport.parkNanos(packet.due - System.nanoTime());
                }
                out.write(packet.bytes);
            }
            to.close();
        });
    }

    /** A pump that breaks closes the other side, which is how the client learns of it. */
    private void start(Closeable other, Pump pump) {
        threads.execute(() -> {
            try {
                try {
                    pump.run();
                } catch (IOException | InterruptedException broken) {
                    other.close();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
