#ifndef CORDON_UI_CONNECTION_H_
#define CORDON_UI_CONNECTION_H_

#include <httplib.h>

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/base/fd.h"

namespace cordon::ui {

// The socket of one request. The library's own stream reads headers without
// end; this one stops at a number of bytes and at a deadline, so that a
// client can use up neither memory nor threads.
class Connection : public httplib::Stream {
 public:
  explicit Connection(UniqueFd socket);
  ~Connection() override;

  // Call once the head has been read.
  void ExpectBody();

  bool is_readable() const override;
  // False as soon as the peer has hung up.
  bool is_writable() const override;
  ssize_t read(char* bytes, size_t size) override;
  ssize_t write(const char* bytes, size_t size) override;
  socket_t socket() const override { return socket_.get(); }
  // Only the peer's port is ever asked for.
  void get_remote_ip_and_port(std::string& ip, int& port) const override;
  void get_local_ip_and_port(std::string&, int&) const override {}

 private:
  bool Refill();

  UniqueFd socket_;
  absl::Time deadline_;
  size_t allowance_;
  // The library reads a head one byte at a time.
  char buffer_[16384];
  absl::string_view unread_;
};

// Whether this process's user owns the client's end of an open connection from
// 127.0.0.1 to itself.
bool IsUsersConnection(int client_port, int server_port);

}  // namespace cordon::ui

#endif  // CORDON_UI_CONNECTION_H_
