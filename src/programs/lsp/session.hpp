// One editor's connection, from `initialize` to `exit`.
#pragma once

#include "programs/lsp/diagnostics.hpp"
#include "programs/lsp/explorers.hpp"
#include "programs/lsp/requests.hpp"
#include "programs/lsp/scheduler.hpp"
#include "programs/lsp/search.hpp"

namespace shaderlens::lsp {

class Session {
 public:
  /// Throws Error if the options are bad.
  Session(AnnotatorOptions options, Events& events);

  void take_message(const std::string& body);

  /// Starts the work that is due, and gives the time at which to call it again.
  Clock::time_point advance();

  /// The editor has said `exit`, or has gone.
  void end();

  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] bool was_shut_down() const { return was_shut_down_; }
  [[nodiscard]] bool is_working() const;

 private:
  void take_request(const Json& id, const std::string& method, const Json& parameters);
  void take_notification(const std::string& method, const Json& parameters);
  Json initialise(const Json& parameters);
  void change_folders(const Json& added, const Json& removed);
  void set_text(const Json& named, const std::string& text);
  void close(const std::string& uri);
  void note_edit(const std::string& uri, const std::string& path, bool has_other_text);
  void show_view(OpenDocument& document);
  /// A request about a document that is not open gets null.
  void await(WaitingRequest request);

  // These are in commands.cpp.
  void run_command(const Json& id, const std::string& command, const Json& arguments);
  void choose_card(const std::string& name);
  void offer_cards();
  void choose_shader(const std::string& uri, const std::string& name);
  void offer_shaders(const OpenDocument& document);
  void search_from(const Json& id, const OpenDocument& document, const EntryView& entry);

  Documents documents_;
  Scheduler scheduler_;
  Client client_;
  DiagnosticsPublisher publisher_;
  WaitingRequests requests_{client_};
  Search search_;
  Explorers explorers_;
  /// The waits that the user has been told of.
  std::set<std::string> warnings_;
  bool is_initialised_ = false;
  bool was_shut_down_ = false;
  bool has_ended_ = false;
};

}  // namespace shaderlens::lsp
