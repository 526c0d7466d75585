package bugmap;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5 and 6, with any engine. */
final class Platform implements Framework {
    private final Launcher launcher = LauncherFactory.create();

    private static LauncherDiscoveryRequestBuilder request(Class<?> type) {
        // Lines can be told apart only while one test runs at a time.
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(type))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    }

    @Override
    public List<String> list(Class<?> type, String groups, String excludedGroups) {
        LauncherDiscoveryRequestBuilder request = request(type);
        if (!groups.isEmpty()) {
            request.filters(TagFilter.includeTags(groups.split(",")));
        }
        if (!excludedGroups.isEmpty()) {
            request.filters(TagFilter.excludeTags(excludedGroups.split(",")));
        }
        TestPlan plan = launcher.discover(request.build());
        List<String> ids = new ArrayList<>();
        plan.getRoots().forEach(root -> addCases(plan, root, ids));
        return ids;
    }

    @Override
    public void run(Class<?> type, Set<String> ids, Recorder recorder) {
        PostDiscoveryFilter wanted = node -> FilterResult.includedIf(ids.contains(idOf(node)));
        launcher.execute(request(type).filters(wanted).build(), new Listener(recorder));
    }

    private static void addCases(TestPlan plan, TestIdentifier node, List<String> ids) {
        String id = idOf(plan, node);
        if (id != null) {
            ids.add(id);
        } else {
            plan.getChildren(node).forEach(child -> addCases(plan, child, ids));
        }
    }

    private static String idOf(TestDescriptor node) {
        List<TestSource> sources = new ArrayList<>();
        for (TestDescriptor at = node; at != null; at = at.getParent().orElse(null)) {
            at.getSource().ifPresent(sources::add);
        }
        return idOf(sources, node.isTest() ? node.getDisplayName() : null);
    }

    private static String idOf(TestPlan plan, TestIdentifier node) {
        List<TestSource> sources = new ArrayList<>();
        for (TestIdentifier at = node; at != null; at = plan.getParent(at).orElse(null)) {
            at.getSource().ifPresent(sources::add);
        }
        return idOf(sources, node.isTest() ? node.getDisplayName() : null);
    }

    /** Takes a node's sources, innermost first. Gives null for a container that is not in a method. */
    private static String idOf(List<TestSource> sources, String testName) {
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (sources.get(i) instanceof MethodSource) {
                MethodSource method = (MethodSource) sources.get(i);
                return Framework.id(method.getClassName(), method.getMethodName());
            }
        }
        for (TestSource source : sources) {
            if (testName != null && source instanceof ClassSource) {
                return Framework.id(((ClassSource) source).getClassName(), testName);
            }
        }
        return null;
    }

    private static final class Listener implements TestExecutionListener {
        private final Recorder recorder;
        private TestPlan plan;

        Listener(Recorder recorder) {
            this.recorder = recorder;
        }

        private List<String> casesOf(TestIdentifier node) {
            List<String> ids = new ArrayList<>();
            addCases(plan, node, ids);
            return ids;
        }

        private boolean isWholeCase(TestIdentifier node) {
            return idOf(plan, node) != null && idOf(plan, plan.getParent(node).get()) == null;
        }

        @Override
        public void testPlanExecutionStarted(TestPlan started) {
            plan = started;
            plan.getRoots().forEach(root -> recorder.expect(casesOf(root)));
        }

        @Override
        public void executionStarted(TestIdentifier node) {
            String id = idOf(plan, node);
            if (id != null) {
                recorder.start(id);
            } else {
                recorder.enter();
            }
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            if (idOf(plan, node) == null || isWholeCase(node)) {
                casesOf(node).forEach(recorder::complete);
            }
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            String id = idOf(plan, node);
            boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
            Throwable failure = failed ? result.getThrowable().orElseGet(() -> new AssertionError("failed")) : null;
            if (id == null) {
                if (failed) {
                    recorder.failFixture(casesOf(node), failure);
                }
                recorder.leave();
                return;
            }
            recorder.finish(id, node.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL, failure);
            if (isWholeCase(node)) {
                recorder.complete(id);
            }
        }
    }
}
