package bugmap;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Keeps the start of what tests print, and keeps them off the streams that carry requests and replies. */
final class Capture extends OutputStream {
    private static final int LIMIT = 32 << 10;

    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

    void install() {
        PrintStream stream = new PrintStream(this, true);
        System.setOut(stream);
        System.setErr(stream);
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int count) {
        kept.write(bytes, from, Math.min(count, LIMIT - kept.size()));
    }

    synchronized String take() {
        String text = kept.toString() + (kept.size() == LIMIT ? "\n[cut by bugmap]\n" : "");
        kept.reset();
        return text;
    }
}
