// Both hints for each of the dearest loops and branches.
#include <fmt/format.h>

#include "base/text.hpp"
#include "features/tune/changes/change.hpp"

namespace shaderlens::tuning {
namespace {

constexpr size_t most_hinted = 8;

std::array<std::string_view, 2> hints_for(const TunedShader& subject, bool is_loop) {
  if (!is_loop) {
    return subject.is_glsl ? std::array<std::string_view, 2>{"[[flatten]]", "[[dont_flatten]]"}
                           : std::array<std::string_view, 2>{"[flatten]", "[branch]"};
  }
  if (subject.is_glsl) {
    return {"[[unroll]]", "[[dont_unroll]]"};
  }
  return {subject.source.language == Language::Slang ? "[ForceUnroll]" : "[unroll]", "[loop]"};
}

bool is_constant_word(const TunedShader& subject, std::string_view word) {
  const Syntax& syntax = subject.syntax;
  const auto declares_it = [&](const Lexemes& lexemes) {
    for (size_t at = 3; at < lexemes.code.size(); ++at) {
      if (lexemes[at] == word && lexemes[at - 2] == "const" && lexemes[at + 1] == "=" &&
          (lexemes[at - 3] == "static" || lexemes[at + 3] == ";") &&
          lexemes.code[std::min(at + 2, lexemes.code.size() - 1)].is_number()) {
        return true;
      }
    }
    return false;
  };
  return (syntax.macros.contains(word) && syntax.types.contains(word)) ||
         std::ranges::count(subject.source.options.defines, word, name_of_define) != 0 ||
         std::ranges::any_of(syntax.files, declares_it);
}

/// Whether it is a `for` whose head has nothing but its own counter and constants.
bool has_constant_trips(const TunedShader& subject, const Lexemes& lexemes, size_t loop) {
  const std::string_view counter = lexemes[loop + 3];
  bool is_constant = lexemes[loop] == "for" && lexemes[loop + 4] == "=";
  for (size_t at = loop + 2; is_constant && at < lexemes.closing(loop + 1); ++at) {
    const Lexeme& lexeme = lexemes.code[at];
    is_constant = !lexeme.is_word() || lexeme.is_number() || lexeme.text == counter ||
                  type_named(lexeme.text).is_plain() || is_constant_word(subject, lexeme.text);
  }
  return is_constant;
}

void add_hints(const TunedShader& subject, size_t file, const Statement& statement,
               std::vector<ProposedChange>& changes) {
  const std::vector<Lexeme>& code = subject.syntax.files[file].code;
  const bool is_loop = statement.kind == Statement::Kind::Loop;
  std::string old;
  for (size_t at = statement.attributes; at < statement.first; ++at) {
    old += code[at].text;
  }
  // Any other says more than a hint does.
  if (!old.empty() &&
      !is_among(old,
                "[unroll] [loop] [flatten] [branch] [[unroll]] [[dont_unroll]] [[loop]] "
                "[[flatten]] [[dont_flatten]] [[branch]]")) {
    return;
  }
  const size_t begin = code[statement.attributes].begin;
  const std::string place = subject.place_of(file, statement.first);
  // A real jump leaves these undefined on some GPUs, and the one that checks may not be among them.
  const bool has_derivatives =
      subject.source.stage == Stage::Fragment &&
      subject.reaches_word(file, statement.first, statement.last,
                           "Sample SampleBias SampleCmp tex2D texCUBE texture texture2D "
                           "textureOffset textureProj ddx ddy "
                           "ddx_fine ddy_fine ddx_coarse ddy_coarse dFdx dFdy fwidth");
  // DXC refuses any other for DXIL, though it takes it for SPIR-V.
  const bool may_unroll =
      is_loop && has_constant_trips(subject, subject.syntax.files[file], statement.first);
  for (const std::string_view hint : hints_for(subject, is_loop)) {
    if (hint == old || (hint == "[unroll]" && !may_unroll) ||
        (has_derivatives && hint == hints_for(subject, is_loop).back())) {
      continue;
    }
    ProposedChange& change = changes.emplace_back(
        "hint", fmt::format("{} on the {} at {}", hint, is_loop ? "loop" : "branch", place),
        fmt::format("hint {} {}", file, statement.first));
    change.edits = {
        old.empty() ? TextEdit{file, begin, begin, std::string(hint) + " "}
                    : TextEdit{file, begin, code[statement.first - 1].end(), std::string(hint)}};
    if (subject.is_glsl) {
      require_extension(subject.syntax, subject.files.front().text,
                        "GL_EXT_control_flow_attributes", change.edits);
    }
  }
}

}  // namespace

std::vector<ProposedChange> hint_control_flow(const TunedShader& subject) {
  std::multimap<double, std::pair<size_t, const Statement*>, std::greater<>> by_share;
  for (const Function& function : subject.syntax.functions) {
    for (const Statement& statement : function.statements) {
      if (statement.kind != Statement::Kind::Plain && subject.may_edit(function) &&
          (!subject.is_glsl || subject.takes_extensions)) {
        by_share.insert({subject.share_of(function.file, statement.first, statement.last),
                         {function.file, &statement}});
      }
    }
  }
  std::vector<ProposedChange> changes;
  size_t count = 0;
  for (const auto& [share, place] : by_share) {
    if (share >= least_share_to_try && count++ < most_hinted) {
      add_hints(subject, place.first, *place.second, changes);
    }
  }
  return changes;
}

}  // namespace shaderlens::tuning
