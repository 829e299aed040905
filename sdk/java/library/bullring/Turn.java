package bullring;

/**
 * A finished turn.
 *
 * @param cards by seat
 * @param rowChoice the row taken by a card that was below every row, or -1
 */
public record Turn(int[] cards, int rowChoice) {}
