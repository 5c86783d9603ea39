// Sends a request to the clscope process that started the program.
#pragma once

#include "app/recorder/output.h"
#include "engine/capture/format/requests.h"

namespace clscope::recorder {

// Nothing where that process has gone, or takes more than two minutes.
template <class Request>
std::optional<typename Request::Reply> ask(Request& request) {
  const std::string bytes = Request::kTag + encoded(request);
  const sockaddr_un address = request_address(file->header().identity);
  const timeval patience{120, 0};
  const int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(link, SOL_SOCKET, option, &patience, sizeof patience);
  std::string reply;
  if (connect(link, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 && is_own_user(link) &&
      send_whole(link, bytes))
    reply = receive_whole(link);
  close(link);
  return decoded_message<typename Request::Reply>(reply);
}

}  // namespace clscope::recorder
