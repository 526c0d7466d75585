package bugmap;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.experimental.categories.Category;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** JUnit 4, which runs the tests of JUnit 3 too. */
final class Junit4 implements Framework {
    @Override
    public List<String> list(Class<?> type, String groups, String excludedGroups) throws ClassNotFoundException {
        List<String> ids = new ArrayList<>();
        if (!isTestClass(type)) {
            return ids;
        }
        List<Class<?>> included = categories(groups, type);
        List<Class<?>> excluded = categories(excludedGroups, type);
        for (Description test : cases(Request.aClass(type).getRunner().getDescription())) {
            if ((included.isEmpty() || isIn(included, test, type)) && !isIn(excluded, test, type)) {
                ids.add(idOf(test));
            }
        }
        return ids;
    }

    @Override
    public void run(Class<?> type, Set<String> ids, Recorder recorder) {
        Predicate<Description> wanted = node -> cases(node).stream().anyMatch(test -> ids.contains(idOf(test)));
        Runner runner = Request.aClass(type).filterWith(new Filter() {
            @Override
            public boolean shouldRun(Description node) {
                return wanted.test(node);
            }

            @Override
            public String describe() {
                return ids.toString();
            }
        }).getRunner();
        if (!wanted.test(runner.getDescription())) {
            runner = Request.aClass(type).getRunner(); // it reports why the class is not valid
        }
        recorder.expect(idsOf(runner.getDescription()));
        recorder.enter();
        JUnitCore core = new JUnitCore();
        core.addListener(new Listener(recorder));
        core.run(Request.runner(runner));
        recorder.leave();
    }

    private static boolean isTestClass(Class<?> type) {
        boolean marked = type.isAnnotationPresent(RunWith.class) || junit.framework.Test.class.isAssignableFrom(type);
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            for (Method method : at.getDeclaredMethods()) {
                marked |= method.isAnnotationPresent(org.junit.Test.class);
                marked |= method.getName().equals("suite") && Modifier.isStatic(method.getModifiers());
            }
        }
        return marked && !Modifier.isAbstract(type.getModifiers());
    }

    private static List<Class<?>> categories(String names, Class<?> type) throws ClassNotFoundException {
        List<Class<?>> categories = new ArrayList<>();
        for (String name : names.split("\\s*,\\s*")) {
            if (!name.isEmpty()) {
                categories.add(type.getClassLoader().loadClass(name.replaceFirst("\\.class$", "")));
            }
        }
        return categories;
    }

    private static boolean isIn(List<Class<?>> categories, Description test, Class<?> type) {
        for (Class<?> category : categories) {
            for (Category marks : Arrays.asList(test.getAnnotation(Category.class), type.getAnnotation(Category.class))) {
                if (marks != null && Arrays.stream(marks.value()).anyMatch(category::isAssignableFrom)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<Description> cases(Description node) {
        List<Description> cases = new ArrayList<>();
        if (isCase(node)) {
            cases.add(node);
        }
        node.getChildren().forEach(child -> cases.addAll(cases(child)));
        return cases;
    }

    private static boolean isCase(Description node) {
        return node.isTest() && node.getMethodName() != null;
    }

    private static List<String> idsOf(Description node) {
        List<String> ids = new ArrayList<>();
        cases(node).forEach(test -> ids.add(idOf(test)));
        return ids;
    }

    /** Parameterized puts each case's parameters in brackets after the method. */
    private static String idOf(Description test) {
        return Framework.id(test.getClassName(), test.getMethodName().replaceFirst("(?s)\\[.*", ""));
    }

    private static final class Listener extends RunListener {
        private final Recorder recorder;
        private Throwable failure;
        private boolean skipped;

        Listener(Recorder recorder) {
            this.recorder = recorder;
        }

        @Override
        public void testStarted(Description test) {
            failure = null;
            skipped = false;
            if (isCase(test)) {
                recorder.start(idOf(test));
            }
        }

        @Override
        public void testFailure(Failure failed) {
            if (!isCase(failed.getDescription())) {
                recorder.failFixture(idsOf(failed.getDescription()), failed.getException());
            } else if (failure == null) {
                failure = failed.getException();
            }
        }

        @Override
        public void testAssumptionFailure(Failure failed) {
            skipped = true;
        }

        @Override
        public void testIgnored(Description node) {
            idsOf(node).forEach(recorder::complete);
        }

        @Override
        public void testFinished(Description test) {
            if (isCase(test)) {
                recorder.finish(idOf(test), !skipped, failure);
                recorder.complete(idOf(test));
            }
        }
    }
}
