// What clscope gives a program that it records: builds from the cache, and kernels in place of its own.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

class Session;

// It starts no thread or process before the first request, and may change the working folder after it.
class RerunService {
 public:
  // Throws Error for a launch file that cannot be used.
  RerunService(Session& session, const std::vector<std::filesystem::path>& launches);
  ~RerunService();
  RerunService(const RerunService&) = delete;
  RerunService& operator=(const RerunService&) = delete;

  // See capture/format/requests.h.
  std::string answer(char tag, std::string_view fields);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
