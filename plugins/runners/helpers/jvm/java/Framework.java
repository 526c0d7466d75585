package bugmap;

import java.util.List;
import java.util.Set;

/** A version of JUnit. A test's ID is Class#method, for all of the method's cases together. */
interface Framework {
    /** Gives an ID for each case of a class. The groups are as Surefire takes them, and may be empty. */
    List<String> list(Class<?> type, String groups, String excludedGroups) throws Exception;

    void run(Class<?> type, Set<String> ids, Recorder recorder) throws Exception;

    /** Keeps a name fit for a request. */
    static String id(String className, String name) {
        return className + "#" + name.replaceAll("\\p{Cntrl}", " ");
    }
}
