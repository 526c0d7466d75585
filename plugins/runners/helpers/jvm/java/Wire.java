package bugmap;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A request is a line of fields with NUL between them. A reply is a marked line of JSON. */
final class Wire {
    private static final BufferedReader IN =
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
    private static final PrintStream OUT = new PrintStream(new FileOutputStream(FileDescriptor.out));

    /** Gives null when there are no more. */
    static List<String> request() throws IOException {
        String line = IN.readLine();
        return line == null ? null : fields(line);
    }

    /** Reads a file whose lines are like requests. */
    static List<List<String>> table(String file) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        Files.readAllLines(Paths.get(file)).forEach(line -> rows.add(fields(line)));
        return rows;
    }

    private static List<String> fields(String line) {
        return Arrays.asList(line.split("\0", -1));
    }

    static synchronized void reply(String event, Object... namesAndValues) {
        // The first line end closes whatever native code has left unfinished.
        StringBuilder line = new StringBuilder("\nbugmap:{\"event\":").append(json(event));
        for (int i = 0; i < namesAndValues.length; i += 2) {
            line.append(',').append(json(namesAndValues[i])).append(':').append(json(namesAndValues[i + 1]));
        }
        byte[] bytes = line.append("}\n").toString().getBytes(StandardCharsets.UTF_8);
        OUT.write(bytes, 0, bytes.length);
    }

    private static String json(Object value) {
        if (value instanceof BitSet) {
            return Arrays.toString(((BitSet) value).stream().toArray());
        }
        if (value instanceof Map) {
            StringJoiner members = new StringJoiner(",", "{", "}");
            ((Map<?, ?>) value).forEach((name, member) -> members.add(json(name) + ":" + json(member)));
            return members.toString();
        }
        if (value instanceof List) {
            StringJoiner elements = new StringJoiner(",", "[", "]");
            ((List<?>) value).forEach(element -> elements.add(json(element)));
            return elements.toString();
        }
        if (!(value instanceof String)) {
            return String.valueOf(value);
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : ((String) value).toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                quoted.append("\\u").append(Integer.toHexString(0x10000 | c).substring(1));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
