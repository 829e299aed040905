package bullring;

/** The rules that a strategy needs. */
public final class Cards {
    private Cards() {}

    /** The bull heads on a card. */
    public static int heads(int card) {
        return card == 55 ? 7 : card % 11 == 0 ? 5 : card % 10 == 0 ? 3 : card % 5 == 0 ? 2 : 1;
    }

    public static int headsIn(int[] cards) {
        int sum = 0;
        for (int card : cards) sum += heads(card);
        return sum;
    }

    /** The index of the row that a card would join, or -1 if it is below every row. */
    public static int rowFor(int card, int[][] rows) {
        int best = -1;
        for (int index = 0; index < rows.length; index++) {
            int last = last(rows[index]);
            if (last < card && (best < 0 || last > last(rows[best]))) best = index;
        }
        return best;
    }

    /** The index of the row with the fewest heads, then the fewest cards, then the lowest index. */
    public static int cheapestRow(int[][] rows) {
        int best = 0;
        for (int index = 1; index < rows.length; index++) {
            int saving = headsIn(rows[best]) - headsIn(rows[index]);
            if (saving > 0 || saving == 0 && rows[index].length < rows[best].length) best = index;
        }
        return best;
    }

    private static int last(int[] row) {
        return row[row.length - 1];
    }
}
