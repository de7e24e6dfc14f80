#include "base/cancellation.hpp"

#include <utility>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {
namespace {

std::function<bool()>& cancellation_test() {
  thread_local std::function<bool()> test;
  return test;
}

}  // namespace

CancellationScope::CancellationScope(std::function<bool()> is_cancelled)
    : outer_(std::exchange(cancellation_test(), std::move(is_cancelled))) {}

CancellationScope::~CancellationScope() {
  cancellation_test() = std::move(outer_);
}

std::function<bool()> current_cancellation() {
  return cancellation_test();
}

bool is_work_cancelled() {
  return cancellation_test() && cancellation_test()();
}

void throw_if_cancelled() {
  if (is_work_cancelled()) {
    throw Error(Status::ToolFailed, "it was cancelled");
  }
}

}  // namespace shaderlens
