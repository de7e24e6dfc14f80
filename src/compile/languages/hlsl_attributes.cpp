#include "compile/languages/hlsl_attributes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "compile/languages/entry_points.hpp"

namespace shaderlens {
namespace {

Tokens up_to(Tokens tokens, std::string_view end) {
  return {tokens.begin(), std::ranges::find(tokens, end, &Token::text)};
}

/// What follows the attribute's name within its brackets, if the head has it.
std::optional<Tokens> attribute_in(Tokens head, std::string_view name) {
  for (size_t at = 1; at < head.size(); ++at) {
    if (head[at - 1].text == "[" && lower_case(head[at].text) == name) {
      return up_to(head.subspan(at + 1), "]");
    }
  }
  return std::nullopt;
}

}  // namespace

std::string joined_strings(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.text.size() > 1 && token.text.front() == '"') {
      text += token.text.substr(1, token.text.size() - 2);
    }
  }
  return text;
}

HlslAttributes read_hlsl_attributes(Tokens expanded, const std::string& entry) {
  std::vector<Token> code;
  std::ranges::remove_copy_if(expanded, std::back_inserter(code), &Token::in_directive);
  HlslAttributes found;
  for (size_t at = 1; at + 1 < code.size(); ++at) {
    const bool follows_colon = code[at - 1].text == ":";
    found.has_vulkan_bindings |= follows_colon && at > 2 && code[at - 3].text == "vk" &&
                                 (code[at].text == "binding" || code[at].text == "push_constant");
  }
  const Tokens head = head_of_function(code, entry);
  found.root_signature = joined_strings(attribute_in(head, "rootsignature").value_or(Tokens()));
  return found;
}

}  // namespace shaderlens
