// The command line, parsed. Each command reads the members that its flags set.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reprise::cli {

struct Options {
  bool json = false;
  std::vector<std::string> content;
  std::vector<std::string> plugins;
  std::vector<std::string> servers;
  std::optional<uint64_t> threads;
  std::optional<uint64_t> max_ticks;
  bool plain = false;

  std::string key;
  std::vector<std::string> trust;
  bool require_seals = false;
  bool seal_unproven = false;
  bool untrusted = false;
  bool trusted = false;

  std::string game;
  std::string file;
  std::string second_file;
  std::vector<std::string> files;
  std::string output;

  std::optional<uint64_t> seed;
  std::optional<uint64_t> bot;
  std::optional<uint64_t> rules_version;
  std::optional<uint64_t> count;  // Of bouts or seeds.
  std::optional<uint64_t> ticks;
  std::optional<uint64_t> tick;
  std::optional<uint64_t> from;
  std::optional<uint64_t> to;
  std::optional<int64_t> now;  // Times are in milliseconds.
  std::optional<int64_t> away;
  std::optional<int64_t> tolerance;
  std::optional<int64_t> clock_lead;
  bool no_clock = false;

  std::string setup;
  std::string commands;
  std::string log;
  std::string replay;
  std::string detail;
  bool embed_content = false;
  std::string batch;
  std::string question;
  std::string with;
  std::string module;
  std::string assets;
  std::string sound_player;

  bool show_commands = false;
  bool show_events = false;
  bool show_picture = false;
  bool show_text = false;
  std::string field;

  std::string jsonl;
  std::string csv;
  std::string html;
  bool resume = false;

  std::string store;
  std::optional<int64_t> store_timeout;
  std::string player;
  std::vector<std::string> players;
  std::string device = "cli";
  std::string request_id;
  std::string actor;
  std::string reason;
  std::string receipt;
  bool dry_run = false;
  bool undo = false;
  bool more = false;
  bool fix = false;
  std::string kind = "failed";
  bool lowest_first = false;
  std::string other;  // A second player.
  std::optional<uint64_t> round;

  std::string token_file;
  bool tls = false;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_ca;

  std::string config;
  std::string listen = "127.0.0.1:7420";
  std::string tokens;
  bool insecure = false;
  std::string metrics;
  std::string log_level = "info";
  std::optional<int64_t> connection_age;
  std::optional<uint64_t> store_threads;
  std::optional<uint64_t> longest_queue;
  std::optional<int64_t> grace;
  std::optional<int64_t> retention;
};

}  // namespace reprise::cli
