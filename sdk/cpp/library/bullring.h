// What a C++ bot includes. Link it with -lbullring. Everything is numbered from 0.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace bullring {

using Cards = std::vector<int>;
using Rows = std::array<Cards, 4>;

// The bull heads on a card.
constexpr int heads(int card) {
  return card == 55 ? 7 : card % 11 == 0 ? 5 : card % 10 == 0 ? 3 : card % 5 == 0 ? 2 : 1;
}

inline int heads_in(const Cards& cards) {
  int sum = 0;
  for (int card : cards) sum += heads(card);
  return sum;
}

// The index of the row that a card would join, or -1 if it is below every row.
inline int row_for(int card, const Rows& rows) {
  int best = -1;
  for (int index = 0; index < 4; ++index) {
    int last = rows[index].back();
    if (last < card && (best < 0 || last > rows[best].back())) best = index;
  }
  return best;
}

// The index of the row with the fewest heads, then the fewest cards, then the lowest index.
inline int cheapest_row(const Rows& rows) {
  auto cost = [&](int index) { return std::pair(heads_in(rows[index]), rows[index].size()); };
  int best = 0;
  for (int index = 1; index < 4; ++index) {
    if (cost(index) < cost(best)) best = index;
  }
  return best;
}

struct Rules {
  int players = 0;
  int highest_card = 0;
  bool automatic_rows = false;
  int target = 0;  // the heads that end a game, or 0 if `rounds` does
  int rounds = 0;
};

struct Turn {
  Cards cards;          // by seat
  int row_choice = -1;  // the row taken by a card that was below every row, or -1
};

// All that one seat knows about one table.
struct View {
  Rules rules;
  int seat = 0, table = 0, round = 0, turn = 0;
  Cards hand;                 // ascending
  Rows rows;                  // each from its first card to its last
  std::vector<int> heads;     // by seat, in this round
  std::vector<int> totals;    // by seat, in this game, this round included
  Cards starting_rows;        // the card that started each row in this round
  Cards revealed;             // at a row choice, this turn's cards by seat
  std::vector<Turn> history;  // this round's finished turns
  Cards unseen;               // in other hands or not dealt, ascending
};

// A player. Each table gets an instance of its own, which lives for one game.
class Bot {
 public:
  virtual ~Bot() = default;

  // The card to play: one of view.hand. An exception costs the game at this table.
  virtual int choose_card(const View& view) = 0;

  // The row to take, 0 to 3, when this seat's card is below every row.
  virtual int choose_row(const View& view) { return cheapest_row(view.rows); }

  // The seconds that this decision may still use, less a safety margin. Never negative.
  static double time_left();

  // Seeded afresh for each decision, from the match's seed and the position.
  static std::mt19937_64& rng();

  // Attach a remark to this decision. Its first 200 characters are kept, for the owner.
  static void note(const std::string& text);

  // One of the [parameters] of bot.toml. Throws if it is not of the fallback's type.
  static int parameter(const std::string& name, int fallback);
  static double parameter(const std::string& name, double fallback);
  static bool parameter(const std::string& name, bool fallback);
  static std::string parameter(const std::string& name, const char* fallback);
};

using BotMaker = std::function<std::unique_ptr<Bot>()>;

// Plays until the process is ended. Returns an exit code if it cannot listen.
int serve(BotMaker make_bot);

template <class YourBot>
int serve() {
  return serve([] { return std::make_unique<YourBot>(); });
}

}  // namespace bullring
