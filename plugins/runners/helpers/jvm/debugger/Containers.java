package bugmap;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Walks arrays and the JDK's collections by their fields, from either end. A visitor stops a walk by throwing. */
final class Containers {
    /** Elements are fetched in batches that double, as few are shown but a hash table may be mostly empty. */
    private static final int FIRST_BATCH = 64;
    private static final int LARGEST_BATCH = 1 << 16;

    private final boolean backwards;

    Containers(boolean backwards) {
        this.backwards = backwards;
    }

    <T> List<T> inOrder(List<T> items) {
        List<T> ordered = new ArrayList<>(items);
        if (backwards) {
            Collections.reverse(ordered);
        }
        return ordered;
    }

    /** Gives a walk of the elements, or null if it is no array or known collection. */
    Consumer<Consumer<Value>> elements(Value object) {
        if (object instanceof ArrayReference) {
            return visitor -> slice((ArrayReference) object, 0, ((ArrayReference) object).length(), visitor);
        }
        for (String type : Fields.lineage(object)) {
            switch (type.replaceFirst("^java\\.util\\.", "/")) {
                case "/ArrayList":
                    return prefix(new Fields(object), "elementData", "size");
                case "/Vector":
                    return prefix(new Fields(object), "elementData", "elementCount");
                case "/PriorityQueue":
                    return prefix(new Fields(object), "queue", "size");
                case "/Arrays$ArrayList":
                    return elements(new Fields(object).get("a"));
                case "/concurrent.CopyOnWriteArrayList":
                    return elements(new Fields(object).get("array"));
                case "/ImmutableCollections$ListN":
                    return elements(new Fields(object).get("elements"));
                case "/ImmutableCollections$SetN":
                    return visitor -> elements(new Fields(object).get("elements")).accept(skippingNull(visitor));
                case "/ImmutableCollections$List12":
                case "/ImmutableCollections$Set12":
                    return visitor -> oneOrTwo(new Fields(object), visitor);
                case "/Collections$SingletonList":
                case "/Collections$SingletonSet":
                    return visitor -> visitor.accept(new Fields(object).get("element"));
                case "/Collections$EmptyList":
                case "/Collections$EmptySet":
                    return visitor -> { };
                case "/Collections$UnmodifiableCollection":
                case "/Collections$SynchronizedCollection":
                    return elements(new Fields(object).get("c"));
                case "/ArrayDeque":
                    return visitor -> ring(new Fields(object), visitor);
                case "/LinkedList":
                    return visitor -> chain(new Fields(object).get(backwards ? "last" : "first"), backwards ? "prev" : "next",
                            node -> visitor.accept(node.get("item")));
                case "/HashSet":
                    return keys(new Fields(object).get("map"));
                case "/TreeSet":
                    return keys(new Fields(object).get("m"));
                default:
            }
        }
        return null;
    }

    /** Gives a walk of the keys with their values, or null if it is no known map. */
    Consumer<BiConsumer<Value, Value>> entries(Value object) {
        for (String type : Fields.lineage(object)) {
            switch (type.replaceFirst("^java\\.util\\.", "/")) {
                case "/LinkedHashMap":
                    return visitor -> chain(new Fields(object).get(backwards ? "tail" : "head"), backwards ? "before" : "after",
                            node -> visitor.accept(node.get("key"), node.get("value")));
                case "/HashMap":
                    return visitor -> buckets(new Fields(object).get("table"), "value", visitor);
                case "/concurrent.ConcurrentHashMap":
                    return visitor -> buckets(new Fields(object).get("table"), "val", visitor);
                case "/TreeMap":
                    return visitor -> tree(new Fields(object).get("root"), visitor);
                case "/ImmutableCollections$Map1":
                    return visitor -> visitor.accept(new Fields(object).get("k0"), new Fields(object).get("v0"));
                case "/ImmutableCollections$MapN":
                    return visitor -> pairs(new Fields(object).get("table"), visitor);
                case "/Collections$EmptyMap":
                    return visitor -> { };
                case "/Collections$UnmodifiableMap":
                case "/Collections$SynchronizedMap":
                    return entries(new Fields(object).get("m"));
                default:
            }
        }
        return null;
    }

    private Consumer<Consumer<Value>> keys(Value map) {
        Consumer<BiConsumer<Value, Value>> entries = entries(map);
        return entries == null ? null : visitor -> entries.accept((key, value) -> visitor.accept(key));
    }

    private Consumer<Consumer<Value>> prefix(Fields fields, String array, String size) {
        return visitor -> slice(fields.array(array), 0, fields.integer(size), visitor);
    }

    private void slice(ArrayReference array, int from, int to, Consumer<Value> visitor) {
        for (int done = 0, batch = FIRST_BATCH; done < to - from; done += batch, batch = Math.min(2 * batch, LARGEST_BATCH)) {
            int count = Math.min(batch, to - from - done);
            inOrder(array.getValues(backwards ? to - done - count : from + done, count)).forEach(visitor);
        }
    }

    private static Consumer<Value> skippingNull(Consumer<Value> visitor) {
        return value -> {
            if (value != null) {
                visitor.accept(value);
            }
        };
    }

    /** A second element that is not there is null, or in later releases a bare Object. */
    private void oneOrTwo(Fields fields, Consumer<Value> visitor) {
        Value second = fields.get("e1");
        boolean single = second == null || second.type().name().equals("java.lang.Object");
        inOrder(Arrays.asList(fields.get("e0"), single ? null : second)).forEach(skippingNull(visitor));
    }

    private void ring(Fields deque, Consumer<Value> visitor) {
        ArrayReference array = deque.array("elements");
        int head = deque.integer("head");
        int tail = deque.integer("tail");
        int[][] stretches = head <= tail ? new int[][] {{head, tail}} : new int[][] {{head, array.length()}, {0, tail}};
        inOrder(Arrays.asList(stretches)).forEach(stretch -> slice(array, stretch[0], stretch[1], visitor));
    }

    private static void chain(Value first, String link, Consumer<Fields> visitor) {
        for (Value next = first; next != null; ) {
            Fields node = new Fields(next);
            visitor.accept(node);
            next = node.get(link);
        }
    }

    private void buckets(Value table, String valueField, BiConsumer<Value, Value> visitor) {
        if (table == null) {
            return;
        }
        elements(table).accept(skippingNull(bucket -> {
            List<Fields> nodes = new ArrayList<>();
            chain(bucket.type().name().endsWith("$TreeBin") ? new Fields(bucket).get("first") : bucket, "next", node -> {
                // Threads that race on a HashMap can tie a bucket into a ring.
                if (nodes.size() == LARGEST_BATCH) {
                    throw new IllegalStateException("a bucket has no end");
                }
                nodes.add(node);
            });
            inOrder(nodes).forEach(node -> visitor.accept(node.get("key"), node.get(valueField)));
        }));
    }

    private void tree(Value root, BiConsumer<Value, Value> visitor) {
        if (root != null) {
            Fields node = new Fields(root);
            tree(node.get(backwards ? "right" : "left"), visitor);
            visitor.accept(node.get("key"), node.get("value"));
            tree(node.get(backwards ? "left" : "right"), visitor);
        }
    }

    /** Walks a table in which keys and values alternate, and neither is null. */
    private void pairs(Value table, BiConsumer<Value, Value> visitor) {
        List<Value> pair = new ArrayList<>();
        elements(table).accept(skippingNull(half -> {
            pair.add(backwards ? 0 : pair.size(), half);
            if (pair.size() == 2) {
                visitor.accept(pair.get(0), pair.get(1));
                pair.clear();
            }
        }));
    }
}
