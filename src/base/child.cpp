#include "base/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/cancellation.hpp"
#include "base/limits.hpp"

namespace shaderlens {
namespace {

constexpr const char* setting_up = "set up a child process";

FileDescriptor memory_file() {
  return {memfd_create("shaderlens", MFD_CLOEXEC), setting_up};
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) {
    pointers.push_back(word.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// A compiler works in the shader's folder. With an empty or relative entry in LD_LIBRARY_PATH,
/// which many shells have by accident, it would load any library that lies there.
std::string with_absolute_folders_only(const std::string& variable) {
  constexpr std::string_view name = "LD_LIBRARY_PATH=";
  if (!variable.starts_with(name)) {
    return variable;
  }
  std::vector<std::string> folders;
  for (size_t start = name.size(), end = 0; start < variable.size(); start = end + 1) {
    end = std::min(variable.find_first_of(":;", start), variable.size());
    if (variable[start] == '/') {
      folders.push_back(variable.substr(start, end - start));
    }
  }
  return fmt::format("{}{}", name, fmt::join(folders, ":"));
}

std::vector<std::string> variables_for(const Command& command) {
  if (command.environment) {
    return *command.environment;
  }
  std::vector<std::string> variables;
  for (char** each = environ; *each != nullptr; each = std::next(each)) {
    variables.push_back(command.attended ? *each : with_absolute_folders_only(*each));
  }
  return variables;
}

void lower_limit(int resource, rlim_t value) {
  const rlimit limit{value, value};
  // This fails only if the limit is lower already.
  setrlimit(resource, &limit);
}

/// Runs between fork and exec, so it may not allocate. `files` become descriptors 0 to 3.
[[noreturn]] void become(const Command& command, Child::Life life, char* const* arguments,
                         char* const* environment, std::array<int, 4> files, int failure) {
  constexpr int first_spare = 4;
  failure = fcntl(failure, F_DUPFD_CLOEXEC, first_spare);
  for (int& file : files) {
    file = fcntl(file, F_DUPFD_CLOEXEC, first_spare);
  }
  for (int number = 0; number < (command.attended ? 3 : 4); ++number) {
    dup2(files.at(number), number);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (life == Child::Life::WithThread) {
    prctl(PR_SET_PDEATHSIG, command.attended ? SIGTERM : SIGKILL);
  }
  if (!command.attended) {
    setpgid(0, 0);
    lower_limit(RLIMIT_CORE, 0);
  }
  if (!command.attended && command.limits_memory) {
    lower_limit(RLIMIT_AS, limits::child_memory_bytes);
  }
  if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
    execve(command.program.c_str(), arguments, environment);
  }
  const int error = errno;
  _exit(write(failure, &error, sizeof(error)) < 0 ? 126 : 127);
}

}  // namespace

Child::Child(const Command& command, Life life)
    : program_(command.program),
      input_(memory_file()),
      output_(memory_file()),
      errors_(memory_file()),
      failure_(memory_file()) {
  std::vector<std::string> words = {program_};
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  std::vector<std::string> variables = variables_for(command);
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> environment = pointers_to(variables);
  reset_streams(command.input);
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  line_ = {ends[0], setting_up};
  const FileDescriptor far_end(ends[1], setting_up);

  const pid_t id = fork();
  if (id < 0) {
    fail_to("start " + program_);
  }
  if (id == 0) {
    become(command, life, arguments.data(), environment.data(),
           {input_.number(), command.attended ? STDERR_FILENO : output_.number(),
            command.attended ? STDERR_FILENO : errors_.number(), far_end.number()},
           failure_.number());
  }
  id_ = id;
  parent_ = getpid();
}

Child::~Child() {
  if (id_ != 0 && is_ours()) {
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

bool Child::is_ours() const {
  return parent_ == getpid();
}

void Child::reset_streams(std::string_view input) const {
  if (!input_.replace_contents(input) || !output_.replace_contents({}) ||
      !errors_.replace_contents({})) {
    fail_to("hand input to a child process");
  }
}

bool Child::await(std::chrono::seconds limit) const {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  pollfd request{.fd = line(), .events = POLLIN, .revents = 0};
  const int slice_in_milliseconds = current_cancellation() ? 2 : 200;
  while (poll(&request, 1, slice_in_milliseconds) <= 0) {
    if (is_work_cancelled() || std::chrono::steady_clock::now() >= deadline) {
      return false;
    }
  }
  return true;
}

std::optional<int> Child::reap() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  if (int error = 0; pread(failure_.number(), &error, sizeof(error), 0) > 0) {
    fail_to("run " + program_, error);
  }
  return status;
}

Completion Child::completion(std::optional<int> status, std::chrono::seconds limit) const {
  Completion completion{.output = output_.contents(), .errors = errors_.contents()};
  const auto has_said = [&](const char* text) {
    return completion.errors.find(text) != std::string::npos;
  };
  if (!status) {
    completion.termination =
        fmt::format("did not finish within {} s (--time-limit raises that)", limit.count());
  } else if (!WIFSIGNALED(*status)) {
    completion.exit_status = WEXITSTATUS(*status);
  } else if (has_said("bad_alloc") || has_said("out of memory")) {
    completion.termination = fmt::format("needed more than the {} GiB that it may use",
                                         limits::child_memory_bytes >> 30);
  } else {
    completion.termination = fmt::format("crashed ({})", sigdescr_np(WTERMSIG(*status)));
  }
  return completion;
}

}  // namespace shaderlens
