// Requests that wait for a document's view, so that no answer is ever of an older text.
#pragma once

#include <list>
#include <set>

#include "programs/lsp/documents.hpp"
#include "programs/lsp/events.hpp"

namespace shaderlens::lsp {

struct WaitingRequest {
  Json id;
  std::string method;
  std::string uri;
  /// It replies, now or later, or throws.
  std::function<void(OpenDocument&)> answer;
  bool needs_complete_view = false;
  /// Then it is answered with null.
  Clock::time_point deadline = Clock::time_point::max();
};

/// Runs `handle`, and refuses the request with what that throws. A null id is a notification's.
void refusing_failures(const Client& client, const Json& id, const std::function<void()>& handle);

class WaitingRequests {
 public:
  explicit WaitingRequests(const Client& client) : client_(client) {}

  void add(WaitingRequest request) { requests_.push_back(std::move(request)); }

  /// Answers those that the document's view now allows, and gives their methods.
  std::set<std::string> answer(OpenDocument& document);

  [[nodiscard]] bool has(const std::string& uri) const;

  void cancel(const Json& id);
  /// Their positions were of another text.
  void outdate(const std::string& uri);

  /// Gives up on those that are late, and gives the next deadline.
  Clock::time_point expire();

 private:
  void refuse_if(const std::function<bool(const WaitingRequest&)>& fits, Fault fault,
                 const std::string& message);

  const Client& client_;
  std::list<WaitingRequest> requests_;
};

}  // namespace shaderlens::lsp
