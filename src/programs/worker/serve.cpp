#include "programs/worker/serve.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <sstream>

#include "base/service.hpp"

namespace shaderlens {
namespace {

constexpr int line_to_library = 3;

/// The job's wait status. Ends this process, and so the job, if the library goes away.
int run_job(const std::function<int(const std::string&)>& work) {
  std::array<int, 2> alive{};
  const pid_t job = pipe(alive.data()) == 0 ? fork() : -1;
  if (job < 0) {
    std::perror("cannot start a job");
    _exit(1);
  }
  if (job == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(line_to_library);
    std::ostringstream input;
    input << std::cin.rdbuf();
    const int result = work(input.str());
    std::fflush(nullptr);
    // Unloading a driver and LLVM would take longer than the compile did.
    _exit(result);
  }
  close(alive[1]);
  std::array<pollfd, 2> watched{{{alive[0], POLLIN, 0}, {line_to_library, POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), -1) <= 0) {
  }
  if (watched[1].revents != 0) {
    if (char request = 0; read(line_to_library, &request, 1) != 1) {
      _exit(0);
    }
    kill(job, SIGKILL);
  }
  close(alive[0]);
  int status = 0;
  waitpid(job, &status, 0);
  return status;
}

}  // namespace

void serve(const std::function<int(const std::string&)>& work,
           const std::function<void()>& warm_up) {
  std::ios::sync_with_stdio(false);
  char request = 0;
  for (unsigned done = 0; read(line_to_library, &request, 1) == 1;) {
    if (request == stop_request) {
      continue;
    }
    if (done++ == 1) {
      warm_up();
    }
    std::fflush(nullptr);
    const int status = run_job(work);
    if (write(line_to_library, &status, sizeof(status)) < 0) {
      break;
    }
  }
  _exit(0);
}

}  // namespace shaderlens
