#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace arena {

// An arena-server child on free loopback ports, with a temporary database. It never outlives the
// thread that made it, even if this process is killed.
class PrivateServer {
 public:
  // Returns once the server listens. If it fails to, throws an Error with what it said.
  explicit PrivateServer(const std::optional<std::filesystem::path>& task_file);
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer() { Stop(); }

  const std::string& address() const { return address_; }

  // Ends the server, if it has not ended by itself, and gives the last lines of its log.
  std::string LastWords();

 private:
  void Stop();

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_;
  pid_t pid_ = 0;
  std::string address_;
};

}  // namespace arena
