#include "compile/languages/hlsl_attributes.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "compile/languages/entry_points.hpp"

namespace shaderlens {
namespace {

std::optional<unsigned> whole_number(std::string_view digits) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  return error == std::errc() ? std::optional(value) : std::nullopt;
}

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

/// The declared name that ends, perhaps with array sizes, at `colon`.
std::string_view name_before(Tokens tokens, size_t colon) {
  int depth = 0;
  for (size_t at = colon; at-- > 0;) {
    if (depth == 0 && tokens[at].text != "]") {
      return tokens[at].text;
    }
    depth += static_cast<int>(tokens[at].text == "]") - static_cast<int>(tokens[at].text == "[");
  }
  return "";
}

HlslRegister read_register(Tokens arguments) {
  HlslRegister place;
  for (const Token& token : arguments) {
    const std::string word = lower_case(token.text);
    if (word.starts_with("space")) {
      place.space = whole_number(std::string_view(word).substr(5)).value_or(0);
    } else if (const auto number = whole_number(std::string_view(word).substr(1));
               number && is_word(token)) {
      place.kind = word.front();
      place.number = number;
    }
  }
  return place;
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
    if (follows_colon && code[at].text == "register") {
      found.registers[std::string(name_before(code, at - 1))] =
          read_register(up_to(Tokens(code).subspan(at + 1), ")"));
    }
    found.has_vulkan_bindings |= follows_colon && at > 2 && code[at - 3].text == "vk" &&
                                 (code[at].text == "binding" || code[at].text == "push_constant");
  }
  const Tokens head = head_of_function(code, entry);
  found.root_signature = joined_strings(attribute_in(head, "rootsignature").value_or(Tokens()));
  return found;
}

}  // namespace shaderlens
