#include "service/workers/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

namespace reprise {
namespace {

Failure cannot_start(std::string_view program, int error) {
  return fail_with(ErrorCode::kUnavailable, "cannot start ", quote(program), ": ",
                   std::system_category().message(error));
}

// Ours, but for what would load other code into Node, or open a debugger's port.
std::vector<char*> child_environment() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("NODE_")) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

// Gives an errno, or 0.
int spawn(std::vector<std::string>& command, int socket, int descriptor, pid_t& id) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket, descriptor);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

  // In a group of its own, so that Ctrl-C leaves it to answer the calls that a server is draining.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  const int error =
      posix_spawnp(&id, words[0], &files, &attributes, words.data(), child_environment().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

std::optional<size_t> bytes_moved(ssize_t count) {
  if (count > 0) return static_cast<size_t>(count);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  return std::nullopt;
}

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(std::vector<std::string> command,
                                                          int descriptor) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return cannot_start(command[0], errno);
  const timeval wait{0, kWaitMs * 1000};
  for (const int way : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(ends[0], SOL_SOCKET, way, &wait, sizeof wait);
  pid_t id = 0;
  const int error = spawn(command, ends[1], descriptor, id);
  close(ends[1]);
  if (error == 0) return std::unique_ptr<ChildProcess>(new ChildProcess(id, ends[0]));
  close(ends[0]);
  return cannot_start(command[0], error);
}

ChildProcess::~ChildProcess() {
  end();
  close(socket_);
}

std::optional<size_t> ChildProcess::send(std::string_view bytes) const {
  return bytes_moved(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

std::optional<size_t> ChildProcess::receive(std::span<char> room) const {
  return bytes_moved(recv(socket_, room.data(), room.size(), 0));
}

std::string ChildProcess::end() {
  const pid_t id = std::exchange(id_, 0);
  if (id == 0) return "";
  // The whole group, since a version manager's `node` may be a script that starts the real one.
  kill(-id, SIGKILL);
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  if (!WIFSIGNALED(status)) return cat("exit code ", WEXITSTATUS(status));
  return cat("signal ", WTERMSIG(status), " (", strsignal(WTERMSIG(status)), ')');
}

}  // namespace reprise
