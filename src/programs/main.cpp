#include <unistd.h>

#include <csignal>
#include <iostream>
#include <tuple>

#include "programs/cli/commands.hpp"
#include "programs/dispatch.hpp"
#include "shaderlens/files.hpp"

int main(int argc, char** argv) {
  using namespace shaderlens;
  const auto fail = [](const Error& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) {
      std::cerr << to_text(diagnostic, cli::wants_colour(cli::Colour::Auto, STDERR_FILENO));
    }
    return static_cast<int>(error.status());
  };
  // With a handler, a write beyond the limit on file sizes fails as on a full disk.
  std::ignore = std::signal(SIGXFSZ, [](int) {});
  try {
    clean_up_on_signals();
    track_reads();
    return static_cast<int>(cli::dispatch({argv + 1, argv + argc}));
  } catch (const Error& error) {
    return fail(error);
  } catch (const std::exception& error) {
    return fail(Error(Status::ToolFailed, error.what()));
  }
}
