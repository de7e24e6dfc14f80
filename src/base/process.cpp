#include "base/process.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/cancellation.hpp"
#include "base/child.hpp"
#include "base/temporary_folder.hpp"

namespace shaderlens {

Completion run(const Command& command) {
  throw_if_cancelled();
  Child child(command, Child::Life::WithThread);
  const bool in_time = command.attended || child.await(command.time_limit);
  throw_if_cancelled();
  const std::optional<int> status = in_time ? child.reap() : std::nullopt;
  require_room_for(command);
  return child.completion(status, command.time_limit);
}

void require_room_for(const Command& command) {
  require_temporary_room(fmt::format("{} {} {}", command.folder.native(),
                                     fmt::join(command.arguments, " "), command.input));
}

}  // namespace shaderlens
