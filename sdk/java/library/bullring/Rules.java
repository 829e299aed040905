package bullring;

/** The game. It ends at {@code target} heads or after {@code rounds} rounds; the other is 0. */
public record Rules(int players, int highestCard, boolean automaticRows, int target, int rounds) {}
