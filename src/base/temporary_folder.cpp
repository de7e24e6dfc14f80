#include "base/temporary_folder.hpp"

#include <semaphore.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <set>
#include <thread>
#include <tuple>

#include "base/file_descriptor.hpp"
#include "shaderlens/files.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

struct Cleanup {
  std::recursive_mutex mutex;
  std::set<fs::path> folders;
  /// A signal handler can do little more than post this.
  sem_t interrupted{};
  std::atomic<int> signal = 0;
};

/// It is never destroyed, since a signal may come while the process exits.
Cleanup& cleanup() {
  static auto* const only = new Cleanup;
  return *only;
}

void await_signal() {
  while (sem_wait(&cleanup().interrupted) != 0) {
  }
  const auto lock = defer_signals();
  for (const fs::path& folder : cleanup().folders) {
    // A compiler may still be adding to it.
    std::error_code error;
    for (int attempt = 0; attempt < 3 && fs::exists(folder, error); ++attempt) {
      fs::remove_all(folder, error);
    }
  }
  const int signal = cleanup().signal;
  std::ignore = std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::ignore = raise(signal);
  // The first process of a container is not ended by a signal's default action.
  _exit(128 + signal);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  constexpr const char* action = "make a temporary folder (see TMPDIR)";
  std::error_code error;
  std::string name = fs::temp_directory_path(error) / "shaderlens-XXXXXX";
  if (error) {
    fail_to(action, error.value());
  }
  const auto lock = defer_signals();
  if (mkdtemp(name.data()) == nullptr) {
    fail_to(action);
  }
  path_ = fs::absolute(name);
  cleanup().folders.insert(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  const auto lock = defer_signals();
  cleanup().folders.erase(path_);
}

void require_temporary_room(std::string_view text) {
  const auto lock = defer_signals();
  for (const fs::path& folder : cleanup().folders) {
    struct statvfs disk{};
    if (text.find(folder.native()) == std::string_view::npos ||
        statvfs(folder.c_str(), &disk) != 0) {
      continue;
    }
    const auto free_blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    if ((disk.f_blocks != 0 && free_blocks == 0) || (disk.f_files != 0 && disk.f_favail == 0)) {
      fail_to("write temporary files in " + folder.parent_path().string() + " (see TMPDIR)",
              ENOSPC);
    }
  }
}

std::unique_lock<std::recursive_mutex> defer_signals() {
  return std::unique_lock(cleanup().mutex);
}

void clean_up_on_signals() {
  sem_init(&cleanup().interrupted, 0, 0);
  // The thread takes no signals itself, so that a program can still wait for them.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  std::thread(await_signal).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  const auto handle = [](int signal) {
    cleanup().signal = signal;
    sem_post(&cleanup().interrupted);
    // So that the process ends before the failed write is reported.
    if (signal == SIGPIPE) {
      sleep(1);
    }
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // What the parent had us ignore, as nohup does, stays ignored.
    if (std::signal(signal, handle) == SIG_IGN) {
      std::ignore = std::signal(signal, SIG_IGN);
    }
  }
}

}  // namespace shaderlens
