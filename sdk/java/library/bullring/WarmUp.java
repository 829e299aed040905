package bullring;

import bullring.v1.ChooseCardsRequest;
import bullring.v1.ChooseCardsResponse;
import bullring.v1.ChooseRowsRequest;
import bullring.v1.ChooseRowsResponse;
import bullring.v1.Deck;
import bullring.v1.RowChoice;
import bullring.v1.StartMatchRequest;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.Collections;
import java.util.List;

/** Answers made-up calls on start-up time, so that the first real one does not pay for loading. */
final class WarmUp extends Bot {
    @Override
    public int chooseCard(View view) {
        note(parameter("warm up", 0) + timeLeft());
        return rng().nextInt();
    }

    static void run() throws IOException {
        var rules = bullring.v1.Rules.newBuilder()
                .setPlayers(2)
                .setDeck(Deck.DECK_CLASSIC)
                .setRowChoice(RowChoice.ROW_CHOICE_PLAYER)
                .setRounds(1);
        Seat seat = new Seat(WarmUp::new, StartMatchRequest.newBuilder().setRules(rules).addTables(0).build());
        ByteString cards = ByteString.copyFrom(new byte[] {1, 2});
        var view = bullring.v1.View.newBuilder()
                .addAllRows(Collections.nCopies(4, cards))
                .addAllHeads(List.of(0, 0))
                .setPlayed(cards)
                .setRowChoices(cards.substring(1));
        byte[] call = ChooseCardsRequest.newBuilder().addViews(view).build().toByteArray();

        var forCards = ChooseCardsRequest.parseFrom(call);
        var played = seat.answer(forCards.getViewsList(), forCards.getTime(), false);
        ChooseCardsResponse.newBuilder().addAllAnswers(played).build().toByteArray();
        var forRows = ChooseRowsRequest.parseFrom(call);
        var taken = seat.answer(forRows.getViewsList(), forRows.getTime(), true);
        ChooseRowsResponse.newBuilder().addAllAnswers(taken).build().toByteArray();
    }
}
