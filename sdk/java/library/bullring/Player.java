package bullring;

import bullring.v1.ChooseCardsRequest;
import bullring.v1.ChooseCardsResponse;
import bullring.v1.ChooseRowsRequest;
import bullring.v1.ChooseRowsResponse;
import bullring.v1.EndMatchRequest;
import bullring.v1.EndMatchResponse;
import bullring.v1.StartMatchRequest;
import bullring.v1.StartMatchResponse;
import com.google.protobuf.MessageLite;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.lite.ProtoLiteUtils;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The player service. */
final class Player {
    private static final String SERVICE = "bullring.v1.PlayerService";
    // A referee that dies sends no EndMatch, so a long-lived server must forget seats by itself.
    private static final int MAX_SEATS = 64;

    private final Supplier<? extends Bot> makeBot;
    private final Map<String, Seat> seats = new LinkedHashMap<>(16, 0.75f, true);
    private final ServerServiceDefinition.Builder calls = ServerServiceDefinition.builder(SERVICE);

    Player(Supplier<? extends Bot> makeBot) {
        this.makeBot = makeBot;
        add("StartMatch", StartMatchRequest.getDefaultInstance(), this::startMatch);
        add("ChooseCards", ChooseCardsRequest.getDefaultInstance(), this::chooseCards);
        add("ChooseRows", ChooseRowsRequest.getDefaultInstance(), this::chooseRows);
        add("EndMatch", EndMatchRequest.getDefaultInstance(), this::endMatch);
    }

    ServerServiceDefinition service() {
        return calls.build();
    }

    private MessageLite startMatch(StartMatchRequest request) {
        seats.put(request.getSeatId(), new Seat(makeBot, request));
        if (seats.size() > MAX_SEATS) seats.remove(seats.keySet().iterator().next());
        return StartMatchResponse.getDefaultInstance();
    }

    private MessageLite chooseCards(ChooseCardsRequest request) {
        var answers = seat(request.getSeatId()).answer(request.getViewsList(), request.getTime(), false);
        return ChooseCardsResponse.newBuilder().addAllAnswers(answers).build();
    }

    private MessageLite chooseRows(ChooseRowsRequest request) {
        var answers = seat(request.getSeatId()).answer(request.getViewsList(), request.getTime(), true);
        return ChooseRowsResponse.newBuilder().addAllAnswers(answers).build();
    }

    private MessageLite endMatch(EndMatchRequest request) {
        seats.remove(request.getSeatId());
        return EndMatchResponse.getDefaultInstance();
    }

    private Seat seat(String id) {
        Seat seat = seats.get(id);
        if (seat != null) return seat;
        throw Status.NOT_FOUND.withDescription("no match was started with this seat_id").asRuntimeException();
    }

    private <T extends MessageLite> void add(String name, T kind, Function<T, MessageLite> handle) {
        // Responses are only ever written, so their marshaller needs no type of its own.
        var responses = ProtoLiteUtils.<MessageLite>marshaller(kind);
        var method = MethodDescriptor.newBuilder(ProtoLiteUtils.marshaller(kind), responses)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(SERVICE + "/" + name)
                .build();
        calls.addMethod(
                method,
                ServerCalls.asyncUnaryCall((request, reply) -> respond(() -> handle.apply(request), reply)));
    }

    private void respond(Supplier<MessageLite> work, StreamObserver<MessageLite> reply) {
        try {
            reply.onNext(work.get());
            reply.onCompleted();
        } catch (StatusRuntimeException refusal) {
            reply.onError(refusal);
        } catch (Throwable error) {
            boolean isMemory = error instanceof OutOfMemoryError;
            if (isMemory) seats.clear(); // or there might be no room to answer
            error.printStackTrace();
            Status status = isMemory ? Status.RESOURCE_EXHAUSTED : Status.INTERNAL;
            reply.onError(status.withDescription(Wire.sendable(error.toString())).asException());
        }
    }
}
