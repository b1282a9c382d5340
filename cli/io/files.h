// Reading and writing files. Every error names its file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/file/byte_source.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/content/content.h"

namespace reprise::cli {

inline constexpr size_t kLargestFile = size_t{128} << 20U;
inline constexpr size_t kLargestSettings = size_t{4} << 20U;  // Keys, tokens and certificates too.

Failure too_large(std::string_view name, size_t limit);

// A path as messages give it.
std::string input_name(const std::string& path);

// "-" is standard input, which can be opened only once.
class InputFile {
 public:
  static Result<InputFile> open(const std::string& path);
  InputFile(InputFile&& other) noexcept;
  ~InputFile();

  [[nodiscard]] const std::string& name() const { return name_; }
  // 0 for a pipe or a device.
  [[nodiscard]] uint64_t size() const;
  // Adds up to `most` bytes, and says how many: 0 at the end.
  Result<size_t> append_to(std::string& bytes, size_t most);

 private:
  friend Result<ByteSource> open_source(const std::string& path);
  InputFile(std::string name, int descriptor) : name_(std::move(name)), descriptor_(descriptor) {}

  std::string name_;
  int descriptor_;
};

// Up to kLargestFile, or more of a replay.
Result<std::string> read_file(const std::string& path);

// The same, for a replay, which need not fit in memory. A pipe is first copied to a temporary file.
Result<ByteSource> open_source(const std::string& path);

// A file of keys, tokens or settings, as UTF-8 with line feeds.
Result<std::string> read_small_text(const std::string& path);

// Every file under a folder that is not hidden, by name. Links are followed.
Result<std::vector<ContentFile>> read_folder(const std::string& path);

// A file that `scripts/web` makes. It is beside the program in a build folder, and under share/
// once installed.
std::optional<std::string> find_shipped_file(std::string_view name);
std::string program_folder();

// The last failure of a system call, as an error about `path`.
Failure system_failure(std::string_view doing, const std::string& path);

// False for a pipe or a device, which it does not read.
bool file_begins_with(const std::string& path, std::string_view magic);

bool is_sqlite_file(const std::string& path);

// A slip in an output's name must not cost a register.
Status check_replaceable(const std::string& path);

// A file that takes its name only when it is whole. Until `commit`, what had the name is untouched.
class OutputFile {
 public:
  static constexpr unsigned kShared = 0666;
  static constexpr unsigned kPrivate = 0600;  // For what holds a key, or players' seeds.

  static Result<OutputFile> open(const std::string& path, unsigned mode = kShared);
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&& other) noexcept;
  ~OutputFile();

  Status write(std::string_view bytes);
  Status commit();

 private:
  OutputFile() = default;

  std::string path_;
  std::string temporary_;  // Empty for a device or a pipe, which is written in place.
  int descriptor_ = -1;
};

// A command's output files: all are written before any takes its name.
class Outputs {
 public:
  // Does nothing for an empty path.
  Status add(const std::string& path, std::string_view bytes, unsigned mode = OutputFile::kShared);
  Status commit();

 private:
  std::vector<std::string> paths_;
  std::vector<OutputFile> files_;
};

// Writes a pack's files, unless that would overwrite one that differs.
Status write_folder(const std::string& folder, const std::vector<ContentFile>& files);

Status write_file(const std::string& path, std::string_view bytes,
                  unsigned mode = OutputFile::kShared);

}  // namespace reprise::cli
