// What each game's steps of `reprise demo` work with.
#pragma once

#include <optional>
#include <string>

#include "cli/app.h"
#include "cli/io/print.h"

namespace reprise::cli {

class Demo {
 public:
  // Two saves that a game leaves for a later one to set against each other.
  struct Rivals {
    std::string description;  // Such as "Two heroes".
    v1::Payload first;
    v1::Payload second;
  };

  Demo(const Library& games, Backend& server, std::string path)
      : library(games), replay_path(std::move(path)), server_(server) {}

  const Library& library;
  const std::string replay_path;  // For a step that records.
  std::optional<Rivals> rivals;

  template <class Response>
  Result<Response> call(const Message& request) {
    Response reply;
    REPRISE_TRY(server_.call(request, reply));
    return reply;
  }

  template <class... Parts>
  void heading(const Parts&... parts) {
    say("\n== ", ++steps_, ". ", parts...);
  }

  static Status expect(bool holds, std::string_view what) {
    return holds ? Status() : fail("the demo went wrong: ", what);
  }

 private:
  Backend& server_;
  int steps_ = 0;
};

}  // namespace reprise::cli
