#include "programs/cli/dxc_offer.hpp"

#include <poll.h>
#include <unistd.h>

#include <iostream>

#include "programs/cli/commands.hpp"
#include "shaderlens/dxc_offer.hpp"

namespace shaderlens::cli {
namespace {

/// A job in the background would be stopped if it read.
bool can_ask() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0 &&
         (foreground < 0 || foreground == getpgrp());
}

/// Some build machines give their jobs a terminal at which nobody sits, so silence is a no.
bool is_answered_yes() {
  constexpr int patience_milliseconds = 60'000;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  std::string answer;
  if (poll(&input, 1, patience_milliseconds) <= 0 || !std::getline(std::cin, answer)) {
    std::cerr << '\n';
  }
  return answer.starts_with('y') || answer.starts_with('Y');
}

void ask_and_install() {
  std::cerr << "HLSL is best compiled by Microsoft's DXC, which is not installed.\n"
               "Download it from github.com now? You are asked only once. [y/N] ";
  if (!is_answered_yes()) {
    std::cerr << "going on without it; `shaderlens install dxc` gets it at any time\n";
    return;
  }
  try {
    install("dxc");
  } catch (const Error& error) {
    const std::string message =
        error.what() +
        std::string(", so going on without it; `shaderlens install dxc` tries again");
    std::cerr << to_text(Diagnostic{Severity::Warning, message},
                         wants_colour(Colour::Auto, STDERR_FILENO));
  }
}

}  // namespace

void offer_dxc(const Request& request) {
  if (can_ask() && claim_dxc_offer(request)) {
    ask_and_install();
  }
}

void offer_dxc(const BatchOptions& options) {
  if (can_ask() && claim_dxc_offer(options)) {
    ask_and_install();
  }
}

}  // namespace shaderlens::cli
