package bugmap;

/** Holds a sentence for the user, and the event by which trace.go knows it. */
final class Untraceable extends Exception {
    private static final long serialVersionUID = 1;

    final String event;

    Untraceable(String reason) {
        this("untraceable", reason);
    }

    Untraceable(String event, String reason) {
        super(reason);
        this.event = event;
    }
}
