package bugmap;

import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.Value;

/** Shows values by reading their fields. It runs nothing in the test's JVM, so no toString can change or hang the test. */
final class Values {
    static final String UNPRINTABLE = "<unprintable>";
    static final String ELLIPSIS = "\u2026";

    private final int length;
    private final Scalars scalars;

    Values(int length) {
        this.length = length;
        scalars = new Scalars(length);
    }

    String show(Value value) {
        try {
            String start = Excerpt.of(value, scalars, false, length);
            if (start.length() <= length) {
                return start;
            }
            int kept = (length - 1) / 2;
            String end = Excerpt.of(value, scalars, true, kept);
            int to = length - 1 - kept;
            int from = Math.max(end.length() - kept, 0);
            // Neither cut may split a pair of surrogates.
            to -= Character.isLowSurrogate(start.charAt(to)) ? 1 : 0;
            from += from < end.length() && Character.isLowSurrogate(end.charAt(from)) ? 1 : 0;
            return start.substring(0, to) + ELLIPSIS + end.substring(from);
        } catch (VMDisconnectedException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            // Another thread has changed it, or this JDK lays a class out in another way.
            return UNPRINTABLE;
        }
    }
}
