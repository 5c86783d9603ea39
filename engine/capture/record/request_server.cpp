#include "engine/capture/record/request_server.h"

#include "engine/capture/format/requests.h"

namespace clscope::capture {
namespace {

void serve(const Descriptor& client, const AnswerRequest& answer) try {
  // A process that is stopped halfway through a request must not hold up the others.
  const timeval patience{10, 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(client.number(), SOL_SOCKET, option, &patience, sizeof patience);
  const std::string request = is_own_user(client.number()) ? receive_whole(client.number()) : "";
  if (!request.empty())
    send_whole(client.number(), answer(request.front(), std::string_view(request).substr(1)));
} catch (const std::exception&) {
  return;  // the program then does without
}

}  // namespace

RequestServer::RequestServer(std::uint64_t capture_identity)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_un address = request_address(capture_identity);
  if (!socket_ || bind(socket_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(socket_.number(), SOMAXCONN) != 0)
    throw_system_error("cannot listen for the recorder");
}

RequestServer::~RequestServer() {
  shutdown(socket_.number(), SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
}

void RequestServer::start(AnswerRequest answer) {
  thread_ = std::thread([this, answer = std::move(answer)] {
    while (const Descriptor client{accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC)})
      serve(client, answer);
  });
}

}  // namespace clscope::capture
