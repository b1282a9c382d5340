// Reading and writing files. Every error names its file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "replay/byte_source.h"
#include "sim/kernel/content.h"
#include "sim/kernel/result.h"

namespace reprise::cli {

// "-" is standard input.
Result<std::string> read_file(const std::string& path);

// The same, for a file that need not fit in memory. A pipe is first copied to a temporary file.
Result<ByteSource> open_source(const std::string& path);

// Every file under a folder that is not hidden, by name.
Result<std::vector<ContentFile>> read_folder(const std::string& path);

// Lines of `name = value`. A name may come more than once, and `#` begins a line of comment.
using Settings = std::map<std::string, std::vector<std::string>>;
Result<Settings> read_settings(const std::string& path);

// The last failure of a system call, as an error about `path`.
Failure system_failure(std::string_view doing, const std::string& path);

// A file that takes its name only when it is whole. Until `commit`, what had the name is untouched.
class OutputFile {
 public:
  static constexpr unsigned kShared = 0666;
  static constexpr unsigned kPrivate = 0600;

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

Status write_file(const std::string& path, std::string_view bytes);

}  // namespace reprise::cli
