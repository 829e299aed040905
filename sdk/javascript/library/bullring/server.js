"use strict";

const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");
const { UnknownRules } = require("./rules");
const { Seat, sendable } = require("./seat");

const DEFAULT_ADDRESS = "127.0.0.1:50051";
// A referee that dies sends no EndMatch, so a long-lived server must forget seats by itself.
const MAX_SEATS = 64;

class UnknownSeat extends Error {}

/** Plays as `BotClass` until the process is ended. */
function serve(BotClass) {
  const options = { longs: String, enums: String, defaults: true, oneofs: true };
  const definitions = loadSync(path.join(__dirname, "player.proto"), options);
  const server = new grpc.Server();
  server.addService(definitions["bullring.v1.PlayerService"], playerService(BotClass));
  const address = process.env.BULLRING_LISTEN ?? DEFAULT_ADDRESS;
  server.bindAsync(address, grpc.ServerCredentials.createInsecure(), (error) => {
    if (error) throw error;
  });
}

function playerService(BotClass) {
  const seats = new Map();
  const choose = (method) =>
    unary(({ seatId, views }) => {
      const seat = seats.get(seatId);
      if (!seat) throw new UnknownSeat("no match was started with this seat_id");
      seats.delete(seatId);
      seats.set(seatId, seat);
      return { answers: seat.answer(method, views) };
    });
  return {
    StartMatch: unary((request) => {
      seats.set(request.seatId, new Seat(BotClass, request));
      if (seats.size > MAX_SEATS) seats.delete(seats.keys().next().value);
    }),
    ChooseCards: choose("chooseCard"),
    ChooseRows: choose("chooseRow"),
    EndMatch: unary(({ seatId }) => void seats.delete(seatId)),
  };
}

function unary(handle) {
  return ({ request }, reply) => {
    try {
      reply(null, handle(request) ?? {});
    } catch (error) {
      reply(statusOf(error));
    }
  };
}

function statusOf(error) {
  const { FAILED_PRECONDITION, INTERNAL, NOT_FOUND } = grpc.status;
  if (error instanceof UnknownRules) return { code: FAILED_PRECONDITION, details: error.message };
  if (error instanceof UnknownSeat) return { code: NOT_FOUND, details: error.message };
  console.error(error);
  return { code: INTERNAL, details: sendable(String(error)) };
}

module.exports = { serve };
