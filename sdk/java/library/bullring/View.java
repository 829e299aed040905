package bullring;

import java.util.List;

/**
 * All that one seat knows about one table. Everything is numbered from 0.
 *
 * @param hand ascending
 * @param rows each from its first card to its last
 * @param heads by seat, in this round
 * @param totals by seat, in this game, this round included
 * @param startingRows the card that started each row in this round
 * @param revealed at a row choice, this turn's cards by seat
 * @param history this round's finished turns
 * @param unseen the cards in other hands or not dealt, ascending
 */
public record View(
        Rules rules,
        int seat,
        int table,
        int round,
        int turn,
        int[] hand,
        int[][] rows,
        int[] heads,
        int[] totals,
        int[] startingRows,
        int[] revealed,
        List<Turn> history,
        int[] unseen) {}
