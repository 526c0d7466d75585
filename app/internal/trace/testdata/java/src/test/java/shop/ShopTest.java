package shop;

import static org.junit.Assert.assertEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.Test;

public class ShopTest {
    @Test
    public void sums() {
        Shop.sum(new int[] {3, 4});
        assertEquals(4, Shop.sum(new int[] {5, -1}));
    }

    @Test
    public void shrinks() {
        assertEquals(twice(1), Shop.shrink(9));
    }

    static int twice(int number) {
        int doubled = 2 * number;
        return doubled;
    }

    @Test
    public void recurses() {
        Shop.fibonacci(2);
        Shop.fibonacci(25);
    }

    @Test
    public void overflows() {
        Shop.overflow(0);
    }

    @Test
    public void fails() {
        Shop.parse("x");
        Shop.retry(2);
        Shop.descend(1, new ArrayList<>());
    }

    @Test
    public void serves() {
        new Shop.Till().take(3);
        Shop.label("M");
        Shop.countdown(2).forEachRemaining(number -> { });
        Shop.taxed(List.of(-1, 10), 2);
    }

    @Test
    public void spins() {
        Shop.spin(1_000_000);
        Shop.spin(1);
    }

    static class Link {
        Link next = this;

        @Override
        public String toString() {
            Runtime.getRuntime().halt(1);
            return "";
        }
    }

    @Test
    public void keepsAwkwardValues() {
        List<Integer> numbers = IntStream.range(0, 100_000).boxed().toList();
        Deque<Character> wrapped = new ArrayDeque<>(List.of('b', '\n'));
        wrapped.addFirst('a');
        Map<String, Object> ordered = new LinkedHashMap<>();
        ordered.put("z", new TreeSet<>(Set.of(3, 1, 2)));
        ordered.put("y", new LinkedList<>(List.of(1.5)));
        ordered.put("x", new HashMap<>(Map.of(2, "b", 1, "a")));
        Object[] others = {wrapped, new StringBuilder("\"é\""), TimeUnit.DAYS, new BigDecimal("1.50"), Map.of(1L, true), null, (Runnable) () -> { }};
        Shop.keep(new Link(), "<" + "€".repeat(5_000_000) + ">", new ArrayList<>(numbers), ordered, others, BigInteger.ONE.shiftLeft(1 << 20));
    }

    @Test
    public void hangs() {
        Shop.await(1);
    }

    @Test
    public void spends() {
        Shop.spend(2);
    }
}
