package stockroom;

import java.util.Map;
import java.util.TreeMap;

/** Counts the units of one product across the bins of a warehouse. */
public final class Stockroom {
    private final Map<String, Integer> bins = new TreeMap<>();
    private final int binCapacity;

    public Stockroom(int binCapacity) {
        this.binCapacity = binCapacity;
    }

    public int count(String bin) {
        return bins.getOrDefault(bin, 0);
    }

    public int total() {
        return bins.values().stream().mapToInt(Integer::intValue).sum();
    }

    public void receive(String bin, int units) {
        requireRoom(bin, units);
        bins.merge(bin, units, Integer::sum);
    }

    public void pick(String bin, int units) {
        requirePositive(units);
        if (count(bin) < units) {
            throw new IllegalStateException("not enough stock in " + bin);
        }
        bins.put(bin, count(bin) - units);
    }

    /** Moves all of the units, or none. */
    public void move(String from, String to, int units) {
        requireRoom(to, units);
        pick(from, units);
        receive(to, units);
    }

    /** Fills a shelf as far as the reserve allows, and returns the units moved. */
    public int replenish(String shelf, String reserve) {
        int room = binCapacity - count(shelf);
        int units = Math.min(room, count(reserve));
        if (units > 0) {
            move(shelf, reserve, units);
        }
        return units;
    }

    /** Returns how many whole cases to order to reach a target stock. */
    public int casesToOrder(int target, int caseSize) {
        requirePositive(caseSize);
        int shortfall = Math.max(0, target - total());
        return (shortfall + caseSize - 1) / caseSize;
    }

    private void requireRoom(String bin, int units) {
        requirePositive(units);
        if (units > binCapacity - count(bin)) {
            throw new IllegalStateException("not enough room in " + bin);
        }
    }

    private static void requirePositive(int units) {
        if (units <= 0) {
            throw new IllegalArgumentException("units must be positive");
        }
    }
}
