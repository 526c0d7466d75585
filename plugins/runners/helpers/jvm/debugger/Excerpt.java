package bugmap;

import com.sun.jdi.Field;
import com.sun.jdi.Value;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The start or the end of a value's text. It reads no more of the value than it has room for. */
final class Excerpt {
    private static final int MOST_DEPTH = 16;
    /** Their fields hold addresses, and lead into the whole JVM. */
    private static final List<String> OPAQUE = Arrays.asList("java.lang.Thread", "java.lang.ClassLoader", "java.lang.Module", "java.nio.Buffer");

    private static final class Full extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final StringBuilder text = new StringBuilder();
    private final Scalars scalars;
    private final Containers containers;
    private final boolean backwards;
    private final int room;
    /** The objects around the one that is being written. */
    private final Set<Value> enclosing = new HashSet<>();
    private boolean needsComma;

    private Excerpt(Scalars scalars, boolean backwards, int room) {
        this.scalars = scalars;
        this.backwards = backwards;
        this.room = room;
        containers = new Containers(backwards);
    }

    /** Gives the whole text if there is room for it, and otherwise an end of it that is longer than the room. */
    static String of(Value value, Scalars scalars, boolean backwards, int room) {
        Excerpt excerpt = new Excerpt(scalars, backwards, room);
        try {
            excerpt.write(value);
            return excerpt.text.toString();
        } catch (Full e) {
            return excerpt.text.toString();
        }
    }

    private void add(String piece) {
        if (text.insert(backwards ? 0 : text.length(), piece).length() > room) {
            throw new Full();
        }
    }

    private void write(Value value) {
        String scalar = scalars.write(value);
        if (scalar != null) {
            add(scalar);
        } else if (!enclosing.add(value)) {
            add("<cycle>");
        } else {
            writeParts(value);
            enclosing.remove(value);
        }
    }

    private void writeParts(Value object) {
        Consumer<Consumer<Value>> elements = containers.elements(object);
        if (elements != null) {
            enclose("[", "]", () -> elements.accept(element -> item(() -> write(element))));
            return;
        }
        Consumer<BiConsumer<Value, Value>> entries = containers.entries(object);
        if (entries != null) {
            enclose("{", "}", () -> entries.accept((key, value) -> item(() -> write(key), () -> add("="), () -> write(value))));
        } else if (Collections.disjoint(Fields.lineage(object), OPAQUE)) {
            enclose(Scalars.simpleName(object) + "{", "}", () -> writeFields(new Fields(object)));
        } else {
            add(Scalars.simpleName(object) + "{" + Values.ELLIPSIS + "}");
        }
    }

    private void writeFields(Fields fields) {
        for (Field field : containers.inOrder(fields.declared)) {
            // The compiler keeps a variable that a class has captured in a field called val$name.
            String name = field.name().replaceFirst("^val\\$", "");
            if (!field.isSynthetic() || !name.equals(field.name())) {
                item(() -> add(name + "="), () -> write(fields.values.get(field)));
            }
        }
    }

    private void enclose(String opening, String closing, Runnable items) {
        add(backwards ? closing : opening);
        needsComma = false;
        if (enclosing.size() > MOST_DEPTH) {
            add(Values.ELLIPSIS);
        } else {
            items.run();
        }
        add(backwards ? opening : closing);
    }

    private void item(Runnable... parts) {
        if (needsComma) {
            add(", ");
        }
        containers.inOrder(Arrays.asList(parts)).forEach(Runnable::run);
        needsComma = true;
    }
}
