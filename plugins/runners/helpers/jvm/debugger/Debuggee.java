package bugmap;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.connect.TransportTimeoutException;
import com.sun.jdi.event.EventSet;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The JVM that runs the test. It is the debugger's child, as each command of a sandbox may have a loopback of its own. */
final class Debuggee {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int POLL_MILLIS = 200;
    private static final int MOST_OUTPUT = 8 << 10;

    final VirtualMachine vm;

    private final Process process;
    private final Thread reader = new Thread(this::readOutput);
    private final StringBuffer complaints = new StringBuffer();
    /** The nanoseconds that the present case of the test has run, apart from its stops. */
    private final AtomicLong ran = new AtomicLong();
    private volatile boolean begun;

    /** Gives a JVM that is suspended at its start. The debugger is the one to listen, so that nobody else can attach. */
    Debuggee(Focus focus) throws IOException, IllegalConnectorArgumentsException, InterruptedException, Untraceable {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(candidate -> candidate.transport().name().equals("dt_socket")).findFirst().get();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        settings.get("localAddress").setValue(LOOPBACK);
        settings.get("port").setValue("0");
        settings.get("timeout").setValue(String.valueOf(POLL_MILLIS));
        String address;
        try {
            address = connector.startListening(settings);
        } catch (IOException e) {
            throw new Untraceable("Java's debugger connects to the test over a loopback port, and could not open one (" + e.getMessage()
                    + "): use bubblewrap, where tests have a loopback of their own, or pass --allow-loopback");
        }
        List<String> command = new ArrayList<>(focus.command);
        command.add(1, "-agentlib:jdwp=transport=dt_socket,suspend=y,address=" + LOOPBACK + address.substring(address.lastIndexOf(':')));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        reader.start();
        vm = accept(connector, settings);
        connector.stopListening(settings);
        try (OutputStream input = process.getOutputStream()) {
            input.write((String.join("\0", focus.request) + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }

    private VirtualMachine accept(ListeningConnector connector, Map<String, Connector.Argument> settings)
            throws IOException, IllegalConnectorArgumentsException, InterruptedException, Untraceable {
        while (true) {
            try {
                return connector.accept(settings);
            } catch (TransportTimeoutException e) {
                if (!process.isAlive()) {
                    reader.join(POLL_MILLIS * 10);
                    throw new Untraceable("the test's JVM ended before the debugger could connect to it: " + complaints.toString().trim());
                }
            }
        }
    }

    private void readOutput() {
        try (BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
            for (String line; (line = output.readLine()) != null; ) {
                if (line.startsWith("bugmap:{\"event\":\"begin\"")) {
                    begun = true;
                    restartClock();
                } else if (!begun && complaints.length() < MOST_OUTPUT) {
                    complaints.append(line).append('\n');
                }
            }
        } catch (IOException e) {
            complaints.append(e);
        }
    }

    void restartClock() {
        ran.set(0);
    }

    /** Waits for the next stop. Gives null once the test has run for that long in all. */
    EventSet nextStop(double seconds) throws InterruptedException {
        EventSet events = null;
        while (events == null && ran.get() < seconds * 1e9) {
            long resumed = System.nanoTime();
            events = vm.eventQueue().remove(POLL_MILLIS);
            ran.addAndGet(System.nanoTime() - resumed);
        }
        return events;
    }

    /** Fails if the JVM never came to the test. */
    void checkBegun() throws InterruptedException, Untraceable {
        for (int i = 0; i < 10 && !begun && reader.isAlive(); i++) {
            reader.join(POLL_MILLIS);
        }
        if (!begun) {
            throw new Untraceable("the test's JVM did not start the test: " + complaints.toString().trim());
        }
    }
}
