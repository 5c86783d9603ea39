// Answers the recorder's requests, one after another, on a thread of its own. See format/requests.h.
#pragma once

#include <functional>
#include <string>
#include <thread>

#include "engine/system/files/descriptor.h"

namespace clscope::capture {

// Gives the reply's bytes. After an exception there is no reply.
using AnswerRequest = std::function<std::string(char tag, std::string_view fields)>;

class RequestServer {
 public:
  // From now on requests wait. Throws Error.
  explicit RequestServer(std::uint64_t capture_identity);
  // Finishes the request in hand.
  ~RequestServer();
  RequestServer(const RequestServer&) = delete;
  RequestServer& operator=(const RequestServer&) = delete;

  void start(AnswerRequest answer);

 private:
  Descriptor socket_;
  std::thread thread_;
};

}  // namespace clscope::capture
