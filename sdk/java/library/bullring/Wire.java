package bullring;

import bullring.v1.Deck;
import bullring.v1.RowChoice;
import com.google.protobuf.ByteString;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The protocol's messages to and from what a bot sees. */
final class Wire {
    private static final int NO_ROW_CHOICE = 255;
    private static final int TEXT_LENGTH = 200;

    private Wire() {}

    static Rules rules(bullring.v1.Rules message) {
        boolean tactics = message.getDeck() == Deck.DECK_TACTICS;
        boolean automatic = message.getRowChoice() == RowChoice.ROW_CHOICE_AUTOMATIC;
        if (message.getExtensionsCount() > 0) {
            throw unknown("rule extensions: " + message.getExtensionsList());
        }
        if (!tactics && message.getDeck() != Deck.DECK_CLASSIC) {
            throw unknown("deck: " + message.getDeckValue());
        }
        if (!automatic && message.getRowChoice() != RowChoice.ROW_CHOICE_PLAYER) {
            throw unknown("way to choose rows: " + message.getRowChoiceValue());
        }
        if (!message.hasTarget() && !message.hasRounds()) throw unknown("ending");
        int players = message.getPlayers();
        int highestCard = tactics ? 10 * players + 4 : 104;
        return new Rules(players, highestCard, automatic, message.getTarget(), message.getRounds());
    }

    static View view(bullring.v1.View message, Rules rules, int seat) {
        int[][] rows = new int[message.getRowsCount()][];
        for (int row = 0; row < rows.length; row++) rows[row] = cards(message.getRows(row));
        return new View(
                rules,
                seat,
                message.getTable(),
                message.getRound(),
                message.getTurn(),
                cards(message.getHand()),
                rows,
                numbers(message.getHeadsList()),
                numbers(message.getTotalsList()),
                cards(message.getStartingRows()),
                cards(message.getRevealed()),
                history(message, rules.players()),
                unseen(message, rules.highestCard()));
    }

    static String sendable(String text) {
        if (text.codePointCount(0, text.length()) <= TEXT_LENGTH) return text;
        return text.substring(0, text.offsetByCodePoints(0, TEXT_LENGTH));
    }

    private static RuntimeException unknown(String what) {
        return Status.FAILED_PRECONDITION.withDescription("unknown " + what).asRuntimeException();
    }

    private static int[] cards(ByteString bytes) {
        int[] cards = new int[bytes.size()];
        for (int at = 0; at < cards.length; at++) cards[at] = bytes.byteAt(at) & 255;
        return cards;
    }

    private static int[] numbers(List<Integer> list) {
        int[] numbers = new int[list.size()];
        for (int at = 0; at < numbers.length; at++) numbers[at] = list.get(at);
        return numbers;
    }

    private static List<Turn> history(bullring.v1.View message, int players) {
        List<Turn> turns = new ArrayList<>();
        for (int choice : cards(message.getRowChoices())) {
            int start = turns.size() * players;
            int[] played = cards(message.getPlayed().substring(start, start + players));
            turns.add(new Turn(played, choice == NO_ROW_CHOICE ? -1 : choice));
        }
        return turns;
    }

    private static int[] unseen(bullring.v1.View message, int highestCard) {
        BitSet unseen = new BitSet();
        unseen.set(1, highestCard + 1);
        ByteString dealt = message.getHand().concat(message.getStartingRows());
        ByteString shown = message.getPlayed().concat(message.getRevealed());
        for (int card : cards(dealt.concat(shown))) unseen.clear(card);
        return unseen.stream().toArray();
    }
}
