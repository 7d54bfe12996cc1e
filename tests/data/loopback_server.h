#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include "core/error.h"

namespace abstrata {

/// Answers requests on a free port of 127.0.0.1 with fixed replies, by path, and 404 to the rest.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::map<std::string, std::string> replies)
      : replies_(std::move(replies)) {
    setenv("no_proxy", "*", 1);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, generic, size) != 0 || listen(socket_, 4) != 0 ||
        getsockname(socket_, generic, &size) != 0) {
      fail("cannot listen on the loopback address");
    }
    port_ = ntohs(address.sin_port);
    thread_ = std::thread([this] { serve(); });
  }
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string address() const { return fmt::format("http://127.0.0.1:{}", port_); }

  /// A reply whose header promises `missing` more bytes than it has.
  static std::string reply(const std::string& body, size_t missing = 0) {
    return fmt::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size() + missing,
                       body);
  }

 private:
  void serve() const {
    for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0; close(client)) {
      std::string request;
      for (char letter = 0; !request.ends_with("\r\n\r\n") && read(client, &letter, 1) == 1;)
        request += letter;
      const auto found = replies_.find(request.substr(4, request.find(' ', 4) - 4));
      const std::string text =
          found == replies_.end() ? "HTTP/1.0 404 Not Found\r\n\r\n" : found->second;
      send(client, text.data(), text.size(), MSG_NOSIGNAL);
    }
  }

  std::map<std::string, std::string> replies_;
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  int port_ = 0;
  std::thread thread_;
};

}  // namespace abstrata
