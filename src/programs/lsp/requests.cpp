#include "programs/lsp/requests.hpp"

#include <algorithm>
#include <iostream>

namespace shaderlens::lsp {

void refusing_failures(const Client& client, const Json& id, const std::function<void()>& handle) {
  const auto refuse = [&](Fault fault, const std::string& message) {
    if (id.is_null()) {
      std::cerr << "a notification was passed over: " << message << '\n';
    } else {
      client.refuse(id, fault, message);
    }
  };
  try {
    handle();
  } catch (const Json::exception& error) {
    refuse(Fault::InvalidParameters, error.what());
  } catch (const std::exception& error) {
    refuse(Fault::Failed, error.what());
  }
}

std::set<std::string> WaitingRequests::answer(OpenDocument& document) {
  std::set<std::string> methods;
  std::erase_if(requests_, [&](const WaitingRequest& request) {
    if (request.uri != document.uri ||
        !(request.needs_complete_view ? document.is_done() : document.is_fresh)) {
      return false;
    }
    methods.insert(request.method);
    refusing_failures(client_, request.id, [&] { request.answer(document); });
    return true;
  });
  return methods;
}

bool WaitingRequests::has(const std::string& uri) const {
  return std::ranges::count(requests_, uri, &WaitingRequest::uri) != 0;
}

void WaitingRequests::refuse_if(const std::function<bool(const WaitingRequest&)>& fits, Fault fault,
                                const std::string& message) {
  std::erase_if(requests_, [&](const WaitingRequest& request) {
    if (fits(request)) {
      client_.refuse(request.id, fault, message);
    }
    return fits(request);
  });
}

void WaitingRequests::cancel(const Json& id) {
  refuse_if([&](const WaitingRequest& each) { return each.id == id; }, Fault::Cancelled,
            "it was cancelled");
}

void WaitingRequests::outdate(const std::string& uri) {
  refuse_if([&](const WaitingRequest& each) { return each.uri == uri; }, Fault::Outdated,
            "the text has changed");
}

Clock::time_point WaitingRequests::expire() {
  const Clock::time_point now = Clock::now();
  Clock::time_point next = Clock::time_point::max();
  std::erase_if(requests_, [&](const WaitingRequest& request) {
    if (request.deadline > now) {
      next = std::min(next, request.deadline);
      return false;
    }
    client_.reply(request.id, nullptr);
    return true;
  });
  return next;
}

}  // namespace shaderlens::lsp
