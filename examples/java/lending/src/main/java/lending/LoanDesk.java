package lending;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** A library's loans, holds, renewals and fines. Fines are in cents. */
public final class LoanDesk {
    private static final int LOAN_DAYS = 21;
    private static final int MAX_RENEWALS = 2;
    private static final long FINE_PER_DAY = 25;
    private static final long MAX_FINE = 1000;

    private record Loan(String card, LocalDate due, int renewals) {}

    private final Map<String, Loan> loans = new HashMap<>();
    private final Map<String, Deque<String>> holds = new HashMap<>();

    /** Lends a book and returns the day it is due. */
    public LocalDate checkOut(String book, String card, LocalDate today) {
        if (loans.containsKey(book)) {
            throw new IllegalStateException(book + " is on loan");
        }
        Deque<String> waiting = queueFor(book);
        if (!waiting.isEmpty() && !waiting.peekFirst().equals(card)) {
            throw new IllegalStateException(book + " is held for another reader");
        }
        waiting.pollFirst();
        LocalDate due = today.plusDays(LOAN_DAYS);
        loans.put(book, new Loan(card, due, 0));
        return due;
    }

    /** Puts a reader in the queue for a book and returns the queue's length. */
    public int placeHold(String book, String card) {
        Deque<String> waiting = queueFor(book);
        if (!waiting.contains(card)) {
            waiting.addLast(card);
        }
        return waiting.size();
    }

    /** Extends a loan if the rules allow it, and says whether they did. */
    public boolean renew(String book, LocalDate today) {
        Loan loan = loanOf(book);
        if (today.isAfter(loan.due()) || loan.renewals() >= MAX_RENEWALS) {
            return false;
        }
        if (queueFor(book).isEmpty()) {
            return false;
        }
        LocalDate due = loan.due().plusDays(LOAN_DAYS);
        loans.put(book, new Loan(loan.card(), due, loan.renewals() + 1));
        return true;
    }

    /** Takes a book back and returns the fine. */
    public long checkIn(String book, LocalDate today) {
        Loan loan = loanOf(book);
        loans.remove(book);
        long daysLate = Math.max(0, ChronoUnit.DAYS.between(loan.due(), today));
        return Math.min(MAX_FINE, daysLate * FINE_PER_DAY);
    }

    public LocalDate dueDate(String book) {
        return loanOf(book).due();
    }

    private Loan loanOf(String book) {
        Loan loan = loans.get(book);
        if (loan == null) {
            throw new IllegalArgumentException(book + " is not on loan");
        }
        return loan;
    }

    private Deque<String> queueFor(String book) {
        return holds.computeIfAbsent(book, key -> new ArrayDeque<>());
    }
}
