#include "service/rpc/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace reprise {
namespace {

constexpr size_t kMostInMemory = size_t{4} << 20U;

template <class... Parts>
Failure cannot(const Parts&... doing) {
  const std::string why = std::generic_category().message(errno);
  return fail_with(ErrorCode::kUnavailable, "cannot ", doing..., ": ", why);
}

// It has no name, so nothing is left behind by a crash.
Result<SharedFile> temporary_file() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen == nullptr || *chosen == '\0' ? "/tmp" : chosen;
  std::string path = folder + "/reprise-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return cannot("make a temporary file in ", printable(folder));
  unlink(path.c_str());
  return SharedFile(descriptor);
}

Status write_all(const SharedFile& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.descriptor(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return cannot("write a temporary file");
    bytes.remove_prefix(static_cast<size_t>(std::max<ssize_t>(written, 0)));
  }
  return {};
}

}  // namespace

SharedFile::SharedFile(int descriptor)
    : descriptor_(new int(descriptor), [](const int* open) {
        close(*open);
        delete open;
      }) {}

ByteSource SharedFile::source(size_t first, size_t size) const {
  return {size, [file = *this, first](size_t offset, std::span<char> into) -> Status {
            for (size_t done = 0; done < into.size();) {
              const ssize_t got = pread(file.descriptor(), &into[done], into.size() - done,
                                        static_cast<off_t>(first + offset + done));
              if (got < 0 && errno != EINTR) return cannot("read it");
              if (got == 0) return fail_with(ErrorCode::kUnavailable, "it shrank as it was read");
              done += static_cast<size_t>(std::max<ssize_t>(got, 0));
            }
            return {};
          }};
}

Status Spool::append(std::string_view piece) {
  size_ += piece.size();
  if (size_ <= kMostInMemory) {
    memory_->append(piece);
    return {};
  }
  if (!file_) {
    REPRISE_LET(file_, temporary_file());
    REPRISE_TRY(write_all(*file_, *std::exchange(memory_, nullptr)));
  }
  return write_all(*file_, piece);
}

ByteSource Spool::source(size_t first, size_t size) const {
  if (file_) return file_->source(first, size);
  return {size, [memory = memory_, first](size_t offset, std::span<char> into) {
            memory->copy(into.data(), into.size(), first + offset);
            return Status();
          }};
}

}  // namespace reprise
