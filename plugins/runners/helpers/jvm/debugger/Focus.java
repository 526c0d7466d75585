package bugmap;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.stream.Collectors;

/** What to trace, as sdk.Focus describes it. trace.go writes its rows. */
final class Focus {
    /** Where the classes of the source file's package are. */
    final Path classFolder;
    /** The base name of the source file. */
    final String source;
    final String function;
    final boolean isLambda;
    final int first;
    final int last;
    final int call;
    final int mostSteps;
    final int valueLength;
    final double testSeconds;
    final List<Integer> statements;
    final List<String> names;
    /** What starts a TestServer, and what to ask of it. */
    final List<String> command;
    final List<String> request;

    Focus(List<List<String>> rows) {
        List<String> settings = rows.get(0);
        classFolder = Paths.get(settings.get(0));
        source = settings.get(1);
        function = settings.get(2);
        isLambda = settings.get(3).equals("lambda");
        first = Integer.parseInt(settings.get(4));
        last = Integer.parseInt(settings.get(5));
        call = Integer.parseInt(settings.get(6));
        mostSteps = Integer.parseInt(settings.get(7));
        valueLength = Integer.parseInt(settings.get(8));
        testSeconds = Double.parseDouble(settings.get(9));
        statements = settings.subList(10, settings.size()).stream().map(Integer::valueOf).collect(Collectors.toList());
        names = rows.get(1);
        command = rows.get(2);
        request = rows.get(3);
    }

    boolean holds(int line) {
        return first <= line && line <= last;
    }
}
