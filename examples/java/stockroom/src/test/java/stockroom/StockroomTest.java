package stockroom;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class StockroomTest {
    private final Stockroom stock = new Stockroom(50);

    @Test
    void deliveriesAddUp() {
        stock.receive("A1", 20);
        stock.receive("A1", 5);
        assertEquals(25, stock.count("A1"));
    }

    @Test
    void cannotPickMoreThanIsThere() {
        stock.receive("A1", 3);
        assertThrows(IllegalStateException.class, () -> stock.pick("A1", 4));
    }

    @Test
    void moveShiftsUnits() {
        stock.receive("A1", 30);
        stock.move("A1", "B1", 10);
        assertEquals(20, stock.count("A1"));
        assertEquals(10, stock.count("B1"));
    }

    @Test
    void refusedMoveChangesNothing() {
        stock.receive("A1", 30);
        stock.receive("B1", 45);
        assertThrows(IllegalStateException.class, () -> stock.move("A1", "B1", 10));
        assertEquals(30, stock.count("A1"));
    }

    @Test
    void replenishFillsTheShelf() {
        stock.receive("A1", 40);
        stock.receive("R1", 30);
        stock.replenish("A1", "R1");
        assertEquals(50, stock.count("A1"));
    }

    @Test
    void replenishUsesUpASmallReserve() {
        stock.receive("R1", 8);
        assertEquals(8, stock.replenish("A1", "R1"));
        assertEquals(0, stock.count("R1"));
    }

    @Test
    void fullShelfNeedsNothing() {
        stock.receive("A1", 50);
        stock.receive("R1", 30);
        assertEquals(0, stock.replenish("A1", "R1"));
    }

    @Test
    void ordersWholeCases() {
        stock.receive("A1", 15);
        assertEquals(3, stock.casesToOrder(40, 12));
    }
}
