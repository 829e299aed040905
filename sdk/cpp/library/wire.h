// The protocol's messages to and from what a bot sees.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "bullring.h"
#include "bullring/v1/player.pb.h"

namespace bullring::wire {

constexpr int kNoRowChoice = 255;
constexpr int kTextLength = 200;

struct UnknownRules : std::runtime_error {
  using runtime_error::runtime_error;
};

inline Rules decode_rules(const v1::Rules& message) {
  bool tactics = message.deck() == v1::DECK_TACTICS;
  bool automatic = message.row_choice() == v1::ROW_CHOICE_AUTOMATIC;
  if (message.extensions_size()) {
    throw UnknownRules("unknown rule extensions: " + message.extensions(0));
  }
  if (!tactics && message.deck() != v1::DECK_CLASSIC) {
    throw UnknownRules("unknown deck: " + std::to_string(message.deck()));
  }
  if (!automatic && message.row_choice() != v1::ROW_CHOICE_PLAYER) {
    throw UnknownRules("unknown way to choose rows: " + std::to_string(message.row_choice()));
  }
  if (message.ending_case() == v1::Rules::ENDING_NOT_SET) throw UnknownRules("unknown ending");
  int players = message.players();
  return {players, tactics ? 10 * players + 4 : 104, automatic, static_cast<int>(message.target()),
          static_cast<int>(message.rounds())};
}

inline Cards decode_cards(const std::string& bytes) {
  auto first = reinterpret_cast<const unsigned char*>(bytes.data());
  return Cards(first, first + bytes.size());
}

inline Cards unseen_cards(const v1::View& message, int highest_card) {
  auto seen = message.hand() + message.starting_rows() + message.played() + message.revealed();
  Cards unseen;
  for (int card = 1; card <= highest_card; ++card) {
    if (seen.find(static_cast<char>(card)) == std::string::npos) unseen.push_back(card);
  }
  return unseen;
}

inline View decode_view(const v1::View& message, const Rules& rules, int seat) {
  View view;
  view.rules = rules;
  view.seat = seat;
  view.table = message.table();
  view.round = message.round();
  view.turn = message.turn();
  view.hand = decode_cards(message.hand());
  for (int row = 0; row < message.rows_size(); ++row) {
    view.rows.at(row) = decode_cards(message.rows(row));
  }
  view.heads.assign(message.heads().begin(), message.heads().end());
  view.totals.assign(message.totals().begin(), message.totals().end());
  view.starting_rows = decode_cards(message.starting_rows());
  view.revealed = decode_cards(message.revealed());
  for (int choice : decode_cards(message.row_choices())) {
    auto cards = message.played().substr(view.history.size() * rules.players, rules.players);
    view.history.push_back({decode_cards(cards), choice == kNoRowChoice ? -1 : choice});
  }
  view.unseen = unseen_cards(message, rules.highest_card);
  return view;
}

// The length in bytes of the UTF-8 character at this place, or 0 if there is none.
inline size_t character_at(const std::string& text, size_t at) {
  auto byte = [&](size_t offset) { return at + offset < text.size() ? text[at + offset] & 255 : 0; };
  int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < low || byte(1) > high) return 0;
  size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (size_t offset = 2; offset < length; ++offset) {
    if ((byte(offset) & 0xC0) != 0x80) return 0;
  }
  return length;
}

// Short, and valid UTF-8: one bad byte would make the whole response unreadable.
inline std::string sendable(const std::string& text) {
  std::string clean;
  for (size_t at = 0, count = 0; at < text.size() && count < kTextLength; ++count) {
    size_t length = character_at(text, at);
    clean += length ? text.substr(at, length) : "?";
    at += std::max<size_t>(length, 1);
  }
  return clean;
}

}  // namespace bullring::wire
