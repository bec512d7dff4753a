#include "client/cli/private_server.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <span>
#include <system_error>
#include <vector>

#include "common/error.h"
#include "common/program.h"

namespace arena {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

int CheckCall(int result) {
  if (result >= 0) return result;
  throw std::system_error(errno, std::generic_category(), "cannot run arena-server");
}

File OpenDescriptor(int descriptor) { return {fdopen(CheckCall(descriptor), "r"), std::fclose}; }

// Empty at the end of the file.
std::string NextLine(std::FILE* file) {
  std::array<char, 4096> line{};
  return std::fgets(line.data(), line.size(), file) == nullptr ? "" : line.data();
}

// Only the child can ask to be killed when its parent dies, which rules out posix_spawn.
pid_t SpawnBoundChild(std::vector<std::string> command, int output, int errors) {
  std::vector<char*> argv(command.size() + 1, nullptr);
  std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
  const pid_t parent = getpid();
  const pid_t child = CheckCall(fork());
  if (child > 0) return child;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  if (getppid() == parent) execv(argv.front(), argv.data());
  _exit(127);
}

}  // namespace

PrivateServer::PrivateServer(const std::optional<std::filesystem::path>& task_file)
    : log_(OpenDescriptor(memfd_create("arena-server.log", MFD_CLOEXEC))) {
  const std::filesystem::path program = ProgramDirectory() / "arena-server";
  if (access(program.c_str(), X_OK) != 0) {
    throw Error(ErrorCode::kNotFound, "cannot run {}; install it there, or pass --server HOST:PORT",
                program.string());
  }
  std::vector<std::string> command = {program,  "--listen",    "127.0.0.1:0",
                                      "--http", "127.0.0.1:0", "--temporary-db"};
  if (task_file) command.push_back("--task=" + task_file->string());

  std::array<int, 2> pipe{};
  CheckCall(pipe2(pipe.data(), O_CLOEXEC));
  const File output = OpenDescriptor(pipe[0]);
  pid_ = SpawnBoundChild(command, pipe[1], fileno(log_.get()));
  close(pipe[1]);

  const std::string line = NextLine(output.get());
  std::string_view rest = line;
  if (!absl::ConsumePrefix(&rest, "listening grpc=")) {
    throw Error(ErrorCode::kFailedPrecondition, "the private server did not start:\n{}",
                LastWords());
  }
  address_ = rest.substr(0, rest.find(' '));
}

std::string PrivateServer::LastWords() {
  constexpr std::size_t kMostLines = 10;
  Stop();
  CheckCall(std::fseek(log_.get(), 0, SEEK_SET));
  std::vector<std::string> lines;
  for (std::string line; !(line = NextLine(log_.get())).empty();) lines.push_back(line);
  const std::span last = std::span(lines).last(std::min(lines.size(), kMostLines));
  return std::string(absl::StripTrailingAsciiWhitespace(fmt::to_string(fmt::join(last, ""))));
}

void PrivateServer::Stop() {
  if (pid_ == 0) return;
  // It holds nothing that is worth a slower, orderly stop.
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  pid_ = 0;
}

}  // namespace arena
