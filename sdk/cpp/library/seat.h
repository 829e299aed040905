// One seat in one match: a Bot for each table, asked in turn.
#pragma once

#include <ctime>
#include <map>
#include <set>

#include "wire.h"

namespace bullring {

class Seat {
 public:
  using Choice = int (Bot::*)(const View&);
  template <class Message>
  using Many = google::protobuf::RepeatedPtrField<Message>;

  Seat(const BotMaker& make_bot, const v1::StartMatchRequest& request);
  void answer(Choice choice, const Many<v1::View>& views, Many<v1::Answer>& answers);

 private:
  void decide(Choice choice, const v1::View& view, v1::Answer& answer);
  void report(const std::string& error, const v1::View& view, v1::Answer& answer);

  Rules rules_;
  int seat_;
  uint64_t seed_;
  clockid_t clock_;
  double share_;
  std::map<uint32_t, std::unique_ptr<Bot>> bots_;
  std::set<std::string> reported_;
};

}  // namespace bullring
