#include "tests/bench/load/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "reprise/testing.h"

namespace reprise::bench {
namespace {

// Of /proc/PID/stat, numbered as in proc(5). It is 0 if the process has ended.
int64_t stat_field(pid_t process, int number) {
  std::string line;
  std::getline(std::ifstream(cat("/proc/", process, "/stat")), line);
  // The second is a name in brackets, which may hold spaces.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = 3; field < number; ++field) fields >> skipped;
  int64_t value = 0;
  fields >> value;
  return value;
}

double labelled(pid_t process, std::string_view file, std::string_view label) {
  std::ifstream words(cat("/proc/", process, '/', file));
  double value = 0;
  for (std::string word; words >> word;) {
    if (word == label) words >> value;
  }
  return value;
}

}  // namespace

Usage usage_of(pid_t process) {
  constexpr int kChildrensUserTicks = 16;
  constexpr int kChildrensSystemTicks = 17;
  clockid_t clock{};
  timespec own{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &own) != 0) return {};
  const int64_t ticks =
      stat_field(process, kChildrensUserTicks) + stat_field(process, kChildrensSystemTicks);
  return {static_cast<double>(own.tv_sec) + (static_cast<double>(own.tv_nsec) / 1e9) +
              (static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK))),
          labelled(process, "io", "wchar:")};
}

Usage usage_of_family(pid_t parent) {
  Usage sum = usage_of(parent);
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t process = 0;
    std::istringstream(entry.path().filename()) >> process;
    if (process != 0 && parent_of(process) == parent) sum = sum + usage_of(process);
  }
  return sum;
}

pid_t parent_of(pid_t process) { return static_cast<pid_t>(stat_field(process, 4)); }

ChildServer::ChildServer(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  std::array<int, 2> output{};
  if (pipe2(output.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot start a process");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // So that a load that is killed leaves no server behind.
    dup2(output[1], STDOUT_FILENO);
    execv(words[0], words.data());
    _exit(2);
  }
  close(output[1]);
  std::string line;
  for (char c = 0; read(output[0], &c, 1) == 1 && c != '\n';) line += c;
  close(output[0]);
  const Result<Json> said = parse_json(line);
  const Json* address = said ? said->find("address") : nullptr;
  if (address == nullptr) {
    stop();
    throw std::runtime_error(cat(quote(command[0]), " did not start as a server"));
  }
  address_ = address->text;
}

double ChildServer::peak_bytes() const { return labelled(pid_, "status", "VmHWM:") * 1024; }

void ChildServer::stop() const {
  kill(pid_, SIGTERM);
  waitpid(pid_, nullptr, 0);
}

}  // namespace reprise::bench
