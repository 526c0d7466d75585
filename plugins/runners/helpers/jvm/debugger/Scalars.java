package bugmap;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.CharValue;
import com.sun.jdi.ClassObjectReference;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.PrimitiveValue;
import com.sun.jdi.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes the values that have no parts to show: numbers, texts, constants of enums and exceptions. */
final class Scalars {
    private static final Pattern BOX = Pattern.compile("java\\.lang\\.(Boolean|Byte|Character|Short|Integer|Long|Float|Double)");
    /** The decimal digits of a longer BigInteger would take seconds. */
    private static final int MOST_WORDS = 1 << 14;

    /** How much of each end of a long text is read. */
    private final int endLength;
    private final Map<Value, String> immutable = new HashMap<>();

    Scalars(int endLength) {
        this.endLength = endLength;
    }

    /** Gives null for any other value. */
    String write(Value value) {
        if (value instanceof CharValue) {
            return quote(value.toString(), '\'');
        }
        if (!(value instanceof ObjectReference)) {
            return String.valueOf(value);
        }
        if (value instanceof ArrayReference) {
            return null;
        }
        if (!immutable.containsKey(value)) {
            immutable.put(value, writeImmutable(value));
        }
        if (immutable.get(value) != null) {
            return immutable.get(value);
        }
        List<String> lineage = Fields.lineage(value);
        if (lineage.contains("java.lang.AbstractStringBuilder")) {
            return quote(text(value), '"');
        }
        if (lineage.contains("java.lang.Throwable")) {
            Value message = new Fields(value).get("detailMessage");
            return simpleName(value) + (message == null ? "" : ": " + escape(text(message), '\\'));
        }
        if (lineage.contains("java.lang.Enum")) {
            Value name = new Fields(value).get("name");
            return name == null ? null : text(name);
        }
        return null;
    }

    private String writeImmutable(Value value) {
        String type = value.type().name();
        switch (type) {
            case "java.lang.String":
                return quote(text(value), '"');
            case "java.lang.Class":
                return simpleName(((ClassObjectReference) value).reflectedType().name()) + ".class";
            case "java.math.BigInteger":
                return bigInteger(value).toString();
            case "java.math.BigDecimal":
                Fields decimal = new Fields(value);
                long compact = ((PrimitiveValue) decimal.get("intCompact")).longValue();
                BigInteger unscaled = compact == Long.MIN_VALUE ? bigInteger(decimal.get("intVal")) : BigInteger.valueOf(compact);
                return new BigDecimal(unscaled, decimal.integer("scale")).toString();
            default:
                return BOX.matcher(type).matches() ? write(new Fields(value).get("value")) : type.contains("$$Lambda") ? "<lambda>" : null;
        }
    }

    static String simpleName(Value object) {
        return simpleName(object.type().name());
    }

    /** An anonymous class keeps the name of the one around it. A hidden one loses the address after its slash. */
    private static String simpleName(String type) {
        return type.replaceFirst("/.*", "").replaceFirst(".*\\.", "").replaceFirst(".*\\$\\d*(?=\\D)", "");
    }

    private static BigInteger bigInteger(Value value) {
        Fields fields = new Fields(value);
        ArrayReference words = fields.array("mag");
        if (words.length() > MOST_WORDS) {
            throw new ArithmeticException("too many digits");
        }
        ByteBuffer bytes = ByteBuffer.allocate(4 * words.length());
        words.getValues().forEach(word -> bytes.putInt(((PrimitiveValue) word).intValue()));
        return new BigInteger(fields.integer("signum"), bytes.array());
    }

    /** Reads a String or a StringBuilder, and leaves out a middle that could never be shown. */
    private String text(Value value) {
        Fields fields = new Fields(value);
        ArrayReference units = fields.array("value");
        // Since Java 9 they are bytes: Latin-1 if the coder is 0, and else UTF-16.
        int width = fields.get("coder") == null ? 1 : 1 + fields.integer("coder");
        int length = fields.get("count") == null ? units.length() / width : fields.integer("count");
        if (length <= 2 * endLength) {
            return characters(units, width, 0, length);
        }
        return characters(units, width, 0, endLength) + characters(units, width, length - endLength, endLength);
    }

    private static String characters(ArrayReference units, int width, int from, int count) {
        if (count == 0) {
            return "";
        }
        ByteBuffer bytes = ByteBuffer.allocate(2 * count).order(ByteOrder.nativeOrder());
        for (Value unit : units.getValues(from * width, count * width)) {
            if (width == 2) {
                bytes.put(((PrimitiveValue) unit).byteValue());
            } else {
                bytes.putChar(unit instanceof CharValue ? ((CharValue) unit).value() : (char) (((PrimitiveValue) unit).byteValue() & 0xff));
            }
        }
        bytes.rewind();
        return bytes.asCharBuffer().toString();
    }

    private static String quote(String text, char mark) {
        return mark + escape(text, mark) + mark;
    }

    private static String escape(String text, char mark) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(c -> {
            int named = "\n\r\t\\".indexOf(c);
            if (named >= 0 || c == mark) {
                escaped.append('\\').append(named >= 0 ? "nrt\\".charAt(named) : mark);
            } else if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE || c == 0x2028 || c == 0x2029) {
                escaped.append(String.format("\\u%04x", c));
            } else {
                escaped.appendCodePoint(c);
            }
        });
        return escaped.toString();
    }
}
