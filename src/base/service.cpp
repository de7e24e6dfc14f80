#include "base/service.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "base/cancellation.hpp"
#include "base/child.hpp"

namespace shaderlens {
namespace {

struct Service {
  /// Without its input.
  Command command;
  std::unique_ptr<Child> child;
};

/// The workers that have no job, the longest idle last.
class IdleServices {
 public:
  /// With no child if none fits.
  Service take(const Command& command) {
    const auto identity = [](const Command& any) {
      return std::tie(any.program, any.arguments, any.folder, any.environment);
    };
    const std::scoped_lock lock(mutex_);
    idle_.remove_if([](const Service& each) { return !each.child->is_ours(); });
    const auto found = std::ranges::find_if(
        idle_, [&](const Service& each) { return identity(each.command) == identity(command); });
    if (found == idle_.end()) {
      return {{command.program, command.arguments, {}, command.folder, command.environment}};
    }
    Service service = std::move(*found);
    idle_.erase(found);
    return service;
  }

  void put(Service service) {
    // Enough for every core to go round the vendors and a compiler.
    static const size_t capacity = 32 + (size_t{8} * std::thread::hardware_concurrency());
    const std::scoped_lock lock(mutex_);
    idle_.push_front(std::move(service));
    idle_.resize(std::min(idle_.size(), capacity));
  }

 private:
  std::mutex mutex_;
  std::list<Service> idle_;
};

bool start_job(const Child& child, const std::string& input) {
  child.reset_streams(input);
  return send(child.line(), "", 1, MSG_NOSIGNAL) == 1;
}

/// Whether the worker is ready for another job. A new one would take longer than most jobs.
bool stop_job(const Child& child) {
  const CancellationScope to_the_end({});
  int status = 0;
  return send(child.line(), &stop_request, 1, MSG_NOSIGNAL) == 1 &&
         child.await(std::chrono::seconds(2)) &&
         recv(child.line(), &status, sizeof(status), MSG_WAITALL) == sizeof(status);
}

}  // namespace

Completion run_warm(const Command& command) {
  static IdleServices idle;
  throw_if_cancelled();
  Service service = idle.take(command);
  // One that was killed while it was idle is replaced.
  if (!service.child || !start_job(*service.child, command.input)) {
    service.child = std::make_unique<Child>(command, Child::Life::WithLine);
    send(service.child->line(), "", 1, MSG_NOSIGNAL);
  }
  Child& child = *service.child;
  if (!child.await(command.time_limit)) {
    if (is_work_cancelled() && stop_job(child)) {
      idle.put(std::move(service));
    }
    throw_if_cancelled();
    return child.completion(std::nullopt, command.time_limit);
  }
  int status = 0;
  if (recv(child.line(), &status, sizeof(status), MSG_WAITALL) != sizeof(status)) {
    return child.completion(child.reap(), command.time_limit);
  }
  Completion completion = child.completion(status, command.time_limit);
  idle.put(std::move(service));
  require_room_for(command);
  return completion;
}

}  // namespace shaderlens
