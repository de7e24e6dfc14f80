// Standard output, kept for the outcome: what a driver prints goes to standard error instead.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace shaderlens {

class Reply {
 public:
  Reply() : output_(fdopen(dup(STDOUT_FILENO), "wb")) { dup2(STDERR_FILENO, STDOUT_FILENO); }

  /// Gives the exit status.
  [[nodiscard]] int send(const std::string& bytes) const {
    const bool written = output_ != nullptr &&
                         std::fwrite(bytes.data(), 1, bytes.size(), output_) == bytes.size() &&
                         std::fflush(output_) == 0;
    return written ? 0 : 1;
  }

 private:
  std::FILE* output_;
};

}  // namespace shaderlens
