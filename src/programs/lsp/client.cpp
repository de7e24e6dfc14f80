#include "programs/lsp/client.hpp"

#include <algorithm>

namespace shaderlens::lsp {
namespace {

constexpr int message_error = 1;
constexpr int message_information = 3;

/// VS Code makes a link, even to a command, of `[text](target)` in a message.
std::string without_links(std::string text) {
  for (size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
    text.insert(++at, " ");
  }
  return text;
}

}  // namespace

void Client::set_capabilities(Json offered) {
  capabilities = std::move(offered);
  const auto list_at = [&](const char* pointer) {
    const Json::json_pointer place(pointer);
    return capabilities.contains(place) ? capabilities.at(place) : Json::array();
  };
  for (const Json& name : list_at("/general/positionEncodings")) {
    if (const auto* known = std::ranges::find(encoding_names, name.get<std::string>());
        known != encoding_names.end()) {
      encoding = static_cast<Encoding>(known - encoding_names.begin());
      break;
    }
  }
  const Json formats = list_at("/textDocument/hover/contentFormat");
  takes_markdown = !formats.empty() && formats.front() == "markdown";
}

bool Client::can(const std::string& pointer) const {
  const Json::json_pointer place(pointer);
  return capabilities.contains(place) && capabilities.at(place) == true;
}

void Client::tell(Severity severity, const std::string& message) const {
  notify("window/showMessage",
         {{"type", severity == Severity::Error ? message_error : message_information},
          {"message", without_links(message)}});
}

void Client::offer(const std::string& question, const std::vector<std::string>& answers,
                   const std::function<void(size_t)>& take) {
  Json actions = Json::array();
  for (const std::string& answer : answers) {
    actions.push_back({{"title", answer}});
  }
  ask("window/showMessageRequest",
      {{"type", message_information}, {"message", without_links(question)}, {"actions", actions}},
      [answers, take](const Json& chosen) {
        const auto found =
            std::ranges::find(answers, chosen.is_object() ? chosen.value("title", "") : "");
        if (found != answers.end()) {
          take(found - answers.begin());
        }
      });
}

}  // namespace shaderlens::lsp
