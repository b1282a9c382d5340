// The three loads of rooms.
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "reprise/testing.h"
#include "service/rpc/client.h"
#include "tests/bench/load/battles.h"
#include "tests/bench/load/scratch_store.h"
#include "tests/bench/load/servers.h"

namespace reprise::bench {
namespace {

// They are of the first rooms, and have each had an update.
std::deque<SeatStream> open_streams(grpc::Channel& channel, size_t count) {
  std::deque<SeatStream> streams;
  for (size_t room = 0; room < count; ++room) streams.emplace_back(channel, room);
  for (SeatStream& stream : streams) stream.read_to(1);
  return streams;
}

// Returns the number of the sender's update.
int64_t send_command(Backend& client, const v1::SendRoomCommandRequest& request) {
  v1::SendRoomCommandResponse reply;
  test::must(client.call(request, reply));
  check_accepted(reply);
  return reply.update().number();
}

}  // namespace

Figures measure_room_commands(const LoadOptions& options) {
  ScratchStore store(options.store);
  const Servers servers(options, store.url());
  Driver driver(servers.addresses);
  Battles battles(driver, options.rooms);
  BattleCommands traffic(battles, options.in_flight, options.replicas, options.alternate);
  driver.run(traffic, options.rooms, options.in_flight);
  store.come_to_rest();
  if (!options.quiet) servers.announce();

  const Usage server_before = servers.usage();
  const Usage database_before = store.database_usage();
  const Usage load_before = usage_of(getpid());
  const Timing timing = driver.run(traffic, options.count, options.in_flight);
  const Usage load = usage_of(getpid()) - load_before;
  store.finish_deferred_work();
  const Usage server = servers.usage() - server_before;
  const Usage database = store.database_usage() - database_before;
  const auto count = static_cast<double>(options.count);
  Figures figures = common_figures(timing, count, server, load);
  figures.insert(figures.end(), {{"database_cpu_us", database.cpu_seconds * 1e6 / count},
                                 {"cpu_us", (server + database).cpu_seconds * 1e6 / count},
                                 {"written_bytes", (server + database).written_bytes / count}});
  return figures;
}

Figures measure_room_delay(const LoadOptions& options) {
  if (2 * options.count > kCommandsInABattle * options.rooms)
    throw std::runtime_error(cat("--count: it is over ", kCommandsInABattle / 2, " for each room"));
  ScratchStore store(options.store);
  const Servers servers(options, store.url());
  Driver driver(servers.addresses);
  Battles battles(driver, options.rooms);
  store.come_to_rest();
  std::deque<SeatStream> streams = open_streams(driver.channel(0), options.rooms);
  const std::unique_ptr<Backend> first = connect({servers.addresses.front()});
  const std::unique_ptr<Backend> second = connect({servers.addresses.back()});
  if (!options.quiet) servers.announce();

  // The stream is read only once the reply is in, so a figure is the later of the two.
  std::vector<double> millis;
  for (size_t turn = 0; turn < options.count; ++turn) {
    const size_t room = turn % options.rooms;
    const int64_t chosen = send_command(*first, battles.next_command(room));
    streams[room].read_to(chosen);
    const auto sent = std::chrono::steady_clock::now();
    send_command(*second, battles.next_command(room));
    streams[room].read_to(chosen + 1);
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - sent;
    millis.push_back(took.count());
  }
  std::ranges::sort(millis);
  return {{"p50_ms", millis[options.count / 2]}, {"p99_ms", millis[options.count * 99 / 100]}};
}

Figures measure_waiting_rooms(const LoadOptions& options) {
  if (options.streams > options.rooms) throw std::runtime_error("--streams: it is over --rooms");
  ScratchStore store(options.store);
  const Servers servers(options, store.url());
  const auto percent_of_a_core = [&] {
    const std::chrono::duration<double> window(static_cast<double>(options.seconds));
    std::this_thread::sleep_for(window / 6);  // What the setting up left over is not counted.
    if (!options.quiet) servers.announce();
    const Usage before = servers.usage() + store.database_usage();
    std::this_thread::sleep_for(window);
    return 100 * (servers.usage() + store.database_usage() - before).cpu_seconds / window.count();
  };
  store.come_to_rest();
  const double empty = percent_of_a_core();
  Driver driver(servers.addresses);
  const Battles battles(driver, options.rooms);
  store.come_to_rest();
  const std::deque<SeatStream> streams = open_streams(driver.channel(0), options.streams);
  return {{"empty_cpu_percent", empty},
          {"cpu_percent", percent_of_a_core()},
          {"server_peak_bytes", servers.peak_bytes()}};
}

}  // namespace reprise::bench
