package shop;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;

class Shop {
    static int sum(int[] prices) {
        int total = 0;
        for (int price : prices) {
            if (price < 0) {
                return -1;
            }
            total += price;
        }
        return total;
    }

    static int shrink(int size) {
        while (size > 2) {
            size /= 2;
        }
        return size;
    }

    static int fibonacci(int n) {
        if (n < 2) {
            return n;
        }
        int previous = fibonacci(n - 1);
        return previous + fibonacci(n - 2);
    }

    static int overflow(int n) {
        return endless(n);
    }

    private static int endless(int n) {
        return endless(n + 1) + 1;
    }

    static int parse(String text) {
        int value;
        try {
            value = Integer.parseInt(text);
        } catch (NumberFormatException e) {
            value = -1;
        }
        return value;
    }

    static void descend(int floors, List<Integer> seen) {
        seen.add(floors);
        if (floors == 0) {
            throw new IllegalStateException("the cellar");
        }
        descend(floors - 1, seen);
    }

    static int retry(int left) {
        if (left < 2) {
            return 6 / left;
        }
        return orElse(Shop::retry);
    }

    private static int orElse(IntUnaryOperator attempt) {
        try {
            return attempt.applyAsInt(0);
        } catch (ArithmeticException e) {
            return attempt.applyAsInt(1);
        }
    }

    static String label(int size) {
        return "size " + size;
    }

    static String label(String size) {
        int number = switch (size) { case "S" -> 1; case "M" -> 2; case "L" -> 3; default -> 0; };
        return label(number);
    }

    static Iterator<Integer> countdown(int from) {
        return new Iterator<>() {
            private int given;

            @Override
            public boolean hasNext() {
                return given < from;
            }

            @Override
            public Integer next() {
                return from - given++;
            }
        };
    }

    static int taxed(List<Integer> prices, int tax) {
        return prices.stream().filter(price -> price > 0).mapToInt(price -> {
            int gross = price + tax;
            return List.of(gross).stream().mapToInt(each -> each * 2).sum();
        }).sum();
    }

    static long positives(List<Integer> prices) {
        return prices.stream().map(price -> price - 1).filter(price -> price > 0).count();
    }

    static long spin(int rounds) {
        long total = 0;
        for (int i = 0; i < rounds; i++) {
            total += i;
        }
        return total;
    }

    static void keep(Object first, Object second, Object third, Object fourth, Object fifth, Object sixth) {
        first = null;
    }

    static void await(int ticket) {
        ticket++;
        sleepForEver();
    }

    private static void sleepForEver() {
        while (true) {
            LockSupport.park();
        }
    }

    static class Till {
        private int sales = 1;
        private int cash;

        Till() {
            this(5);
        }

        Till(int opening) {
            cash = opening;
        }

        void take(int amount) {
            sales++;
            cash += amount;
        }
    }

    static int fee = 1;
    static int spent;

    static int spend(int amount) {
        spent += amount + fee;
        return spent;
    }
}
