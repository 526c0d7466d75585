package lending;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.LocalDate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoanDeskTest {
    private static final LocalDate START = LocalDate.of(2024, 3, 1);
    private final LoanDesk desk = new LoanDesk();

    @BeforeEach
    void lendTheAtlas() {
        desk.checkOut("atlas", "card-1", START);
    }

    @Test
    void loanLastsThreeWeeks() {
        assertEquals(LocalDate.of(2024, 3, 22), desk.dueDate("atlas"));
    }

    @Test
    void bookCannotBeLentTwice() {
        assertThrows(IllegalStateException.class, () -> desk.checkOut("atlas", "card-2", START));
    }

    @Test
    void heldBookGoesToTheFirstInLine() {
        desk.placeHold("atlas", "card-2");
        desk.placeHold("atlas", "card-3");
        desk.checkIn("atlas", START);
        assertThrows(IllegalStateException.class, () -> desk.checkOut("atlas", "card-3", START));
        assertEquals(START.plusDays(21), desk.checkOut("atlas", "card-2", START));
    }

    @Test
    void lateReturnIsFinedByTheDay() {
        assertEquals(100, desk.checkIn("atlas", START.plusDays(25)));
    }

    @Test
    void fineIsCapped() {
        assertEquals(1000, desk.checkIn("atlas", START.plusYears(1)));
    }

    @Test
    void renewalAddsThreeWeeks() {
        desk.renew("atlas", START.plusDays(10));
        assertEquals(START.plusDays(42), desk.dueDate("atlas"));
    }

    @Test
    void heldBookCannotBeRenewed() {
        desk.placeHold("atlas", "card-2");
        assertFalse(desk.renew("atlas", START.plusDays(10)));
    }

    @Test
    void overdueBookCannotBeRenewed() {
        assertFalse(desk.renew("atlas", START.plusDays(22)));
    }
}
