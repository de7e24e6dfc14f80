#include "base/file_clock.hpp"

#include <sys/stat.h>

#include <tuple>

namespace shaderlens {

timespec file_clock_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now;
}

bool has_changed_since(const std::string& path, const timespec& start) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 &&
         std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >=
             std::tie(start.tv_sec, start.tv_nsec);
}

}  // namespace shaderlens
