package dev.waybill.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A TCP proxy on loopback whose connections can be cut, and which can be pointed at another server. */
public final class Switchboard implements AutoCloseable {
    private final ServerSocket listener;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();

    /** 0 while the line is cut. */
    private volatile int target;

    public Switchboard(int target) {
        this.target = target;
        try {
            listener = new ServerSocket(Ports.free(), 100, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new StackException("Cannot open a proxy", e);
        }
        daemon(() -> {
            while (!listener.isClosed()) {
                accept();
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void connectTo(int port) {
        target = port;
    }

    /** Ends every connection, and refuses new ones until {@link #connectTo}. Returns how many sockets it has closed. */
    public synchronized int cut() {
        target = 0;
        int sockets = open.size();
        open.forEach(this::end);
        return sockets;
    }

    private void accept() {
        Socket client = new Socket();
        try {
            client = listener.accept();
            join(client);
        } catch (IOException e) {
            end(client);
        }
    }

    private synchronized void join(Socket client) throws IOException {
        if (target == 0) {
            throw new IOException("The line is cut");
        }
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
        open.addAll(List.of(client, server));
        pump(client, server);
        pump(server, client);
    }

    private void pump(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        daemon(() -> {
            try {
                from.getInputStream().transferTo(to.getOutputStream());
            } catch (IOException e) {
                // One side has gone, and the other follows.
            } finally {
                end(from);
                end(to);
            }
        });
    }

    private void end(Socket socket) {
        open.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            // It is closed all the same.
        }
    }

    private static void daemon(Runnable work) {
        Thread thread = new Thread(work, "switchboard");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
