#include "base/process.hpp"

#include "base/child.hpp"

namespace shaderlens {

Completion run(const Command& command) {
  Child child(command, Child::Life::WithThread);
  const bool in_time = command.attended || child.await(command.time_limit);
  return child.completion(in_time ? child.reap() : std::nullopt, command.time_limit);
}

}  // namespace shaderlens
