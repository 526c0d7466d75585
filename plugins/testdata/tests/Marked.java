import junit.framework.TestCase;

class Marked {
    @VisibleForTest
    int area(int w, int h) { return w * h; }

    @Before("execution(* *(..))")
    void advise() { count = count + 1; }

    boolean testConnection() { return port > 0; }

    «@Before
    public void reset() { count = 0; }»

    «@DisplayName("area")
    @Test
    void multiplies() { assertEquals(6, area(2, 3)); }»

    «@org.junit.jupiter.params.ParameterizedTest(name = "{0}")
    void each(int w) { assertEquals(w, area(w, 1)); }»

    «@Nested
    class Inner { int size = 1 + 2; }»

    «static class Old extends TestCase { public void testArea() { assertTrue(1 < 2); } }»
}
