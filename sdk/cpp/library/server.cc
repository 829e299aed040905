#include <grpcpp/grpcpp.h>

#include <cstdio>
#include <cstdlib>
#include <list>
#include <mutex>

#include "bullring/v1/player.grpc.pb.h"
#include "seat.h"

namespace bullring {
namespace {

using grpc::ServerContext;
using grpc::Status;

constexpr char kDefaultAddress[] = "127.0.0.1:50051";
// A referee that dies sends no EndMatch, so a long-lived server must forget seats by itself.
constexpr size_t kMaxSeats = 64;

struct UnknownSeat {};

class Player final : public v1::PlayerService::Service {
 public:
  explicit Player(BotMaker make_bot) : make_bot_(std::move(make_bot)) {}

  Status StartMatch(ServerContext*, const v1::StartMatchRequest* request,
                    v1::StartMatchResponse*) override {
    return guarded([&] {
      seats_.emplace_front(request->seat_id(), Seat(make_bot_, *request));
      if (seats_.size() > kMaxSeats) seats_.pop_back();
    });
  }

  Status ChooseCards(ServerContext*, const v1::ChooseCardsRequest* request,
                     v1::ChooseCardsResponse* response) override {
    return choose(&Bot::choose_card, *request, *response);
  }

  Status ChooseRows(ServerContext*, const v1::ChooseRowsRequest* request,
                    v1::ChooseRowsResponse* response) override {
    return choose(&Bot::choose_row, *request, *response);
  }

  Status EndMatch(ServerContext*, const v1::EndMatchRequest* request,
                  v1::EndMatchResponse*) override {
    return guarded([&] {
      seats_.remove_if([&](const auto& entry) { return entry.first == request->seat_id(); });
    });
  }

 private:
  template <class Request, class Response>
  Status choose(Seat::Choice choice, const Request& request, Response& response) {
    return guarded([&] {
      seat(request.seat_id()).answer(choice, request.views(), *response.mutable_answers());
    });
  }

  Seat& seat(const std::string& id) {
    auto found = std::find_if(seats_.begin(), seats_.end(),
                              [&](const auto& entry) { return entry.first == id; });
    if (found == seats_.end()) throw UnknownSeat();
    seats_.splice(seats_.begin(), seats_, found);
    return found->second;
  }

  Status guarded(const std::function<void()>& work) {
    std::lock_guard lock(mutex_);
    try {
      work();
      return Status::OK;
    } catch (const UnknownSeat&) {
      return {grpc::NOT_FOUND, "no match was started with this seat_id"};
    } catch (const wire::UnknownRules& error) {
      return {grpc::FAILED_PRECONDITION, error.what()};
    } catch (const std::bad_alloc&) {
      return {grpc::RESOURCE_EXHAUSTED, "std::bad_alloc"};
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      return {grpc::INTERNAL, wire::sendable(error.what())};
    }
  }

  BotMaker make_bot_;
  std::mutex mutex_;
  std::list<std::pair<std::string, Seat>> seats_;  // the last used comes first
};

}  // namespace

int serve(BotMaker make_bot) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // the process is killed, and never flushes
  const char* given = std::getenv("BULLRING_LISTEN");
  const char* address = given ? given : kDefaultAddress;
  Player player(std::move(make_bot));
  grpc::ServerBuilder builder;
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddListeningPort(address, grpc::InsecureServerCredentials());
  builder.RegisterService(&player);
  auto server = builder.BuildAndStart();
  if (!server) {
    std::fprintf(stderr, "cannot listen on %s\n", address);
    return 1;
  }
  server->Wait();
  return 0;
}

}  // namespace bullring
