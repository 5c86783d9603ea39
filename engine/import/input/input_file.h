// An input that can be read more than once, even if it came through a pipe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "engine/import/import_options.h"
#include "engine/job/progress.h"
#include "engine/system/files/descriptor.h"

namespace clscope {

// Fills the front of the buffer and says how much; 0 at the end.
using ByteReader = std::function<std::size_t(std::span<char>)>;

class InputFile {
 public:
  // Opens it for reading only. Standard input ("-") and pipes are copied to a temporary file.
  InputFile(const std::filesystem::path& path, const ImportOptions& options, const Progress& progress);

  // A temporary file of all that `read` gives.
  InputFile(std::string name, const ByteReader& read, const Progress& progress);

  // From now on the contents are all that `read` gives, kept in a temporary file.
  void replace_contents(const ByteReader& read, const Progress& progress);

  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const;

  // Where this process and its children find the same contents.
  std::filesystem::path reopenable_path() const;

  // Refuses a file that was written to since it was opened.
  void require_unchanged() const;

 private:
  std::string name_;
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
  std::int64_t modified_ = 0;
};

}  // namespace clscope
