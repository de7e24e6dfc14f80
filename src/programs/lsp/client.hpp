// The editor at the other end: what it can do, and how to tell its user something.
#pragma once

#include "programs/lsp/channel.hpp"
#include "programs/lsp/text.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens::lsp {

struct Client : Channel {
  /// Takes those of `initialize`.
  void set_capabilities(Json offered);

  /// `pointer` is such as `/window/workDoneProgress`.
  [[nodiscard]] bool can(const std::string& pointer) const;

  void tell(Severity severity, const std::string& message) const;

  /// `take` is called only if the user chooses one.
  void offer(const std::string& question, const std::vector<std::string>& answers,
             const std::function<void(size_t)>& take);

  Json capabilities;
  Encoding encoding = Encoding::Utf16;
  bool takes_markdown = false;
};

}  // namespace shaderlens::lsp
