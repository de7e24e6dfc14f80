// One gather for each four fetches of one channel from a square of texels.
#include <fmt/format.h>

#include <charconv>

#include "features/tune/changes/change.hpp"

namespace shaderlens::tuning {
namespace {

using TexelOffset = std::pair<int, int>;
using Kind = Expression::Kind;

/// What fetches must have in common.
struct FetchFamily {
  size_t block = 0;
  std::string texture;
  /// Empty in GLSL, and for a load.
  std::string sampler;
  std::string place;
  bool is_filtered = false;
  size_t channel = 0;

  auto operator<=>(const FetchFamily&) const = default;
};

struct ChannelFetch {
  const Expression* whole = nullptr;
  const Statement* statement = nullptr;
};

std::optional<int> whole_number_in(const Expression& expression) {
  const bool is_negative = expression.kind == Kind::Unary && expression.text == "-";
  const Expression& number = is_negative ? expression.parts.front() : expression;
  int value = 0;
  const auto [end, error] = std::from_chars(number.text.begin(), number.text.end(), value);
  if (number.kind != Kind::Number || error != std::errc() ||
      std::string_view(end, number.text.end()).find_first_not_of(".0fu") !=
          std::string_view::npos) {
    return std::nullopt;
  }
  return is_negative ? -value : value;
}

std::optional<TexelOffset> offset_in(const Expression& expression) {
  if (expression.kind != Kind::Call || !is_among(expression.text, "ivec2 int2 uint2") ||
      expression.parts.empty()) {
    return std::nullopt;
  }
  const std::optional<int> x = whole_number_in(expression.parts.front());
  const std::optional<int> y = whole_number_in(expression.parts.back());
  return x && y ? std::optional(TexelOffset(*x, *y)) : std::nullopt;
}

/// The arguments of a fetch from the first level of a flat texture.
struct FetchArguments {
  const Expression* sampler = nullptr;
  const Expression* place = nullptr;
  const Expression* offset = nullptr;
  bool is_filtered = false;
};

std::optional<FetchArguments> arguments_of(const Expression& fetch) {
  std::span rest = std::span(fetch.parts).subspan(1);
  FetchArguments found{
      .is_filtered = is_among(
          fetch.text, "texture textureOffset textureLod textureLodOffset Sample SampleLevel")};
  if (rest.empty() ||
      !(found.is_filtered || is_among(fetch.text, "[ Load texelFetch texelFetchOffset"))) {
    return std::nullopt;
  }
  if (fetch.text.starts_with("Sample") && rest.size() > 1) {
    found.sampler = &rest.front();
    rest = rest.subspan(1);
  }
  found.place = &rest.front();
  rest = rest.subspan(1);
  const Expression* level = nullptr;
  if (fetch.text == "Load") {
    if (found.place->kind != Kind::Call || found.place->parts.size() != 2) {
      return std::nullopt;
    }
    level = &found.place->parts.back();
    found.place = &found.place->parts.front();
  } else if (!rest.empty() && !is_among(fetch.text, "texture textureOffset Sample")) {
    level = &rest.front();
    rest = rest.subspan(1);
  }
  found.offset = rest.empty() ? nullptr : &rest.front();
  return rest.size() <= 1 && (level == nullptr || whole_number_in(*level) == 0)
             ? std::optional(found)
             : std::nullopt;
}

/// The first that a file declares.
std::string any_sampler(const Syntax& syntax) {
  for (const Lexemes& lexemes : syntax.files) {
    for (size_t at = 0; at < lexemes.code.size(); ++at) {
      if (lexemes[at] == "SamplerState" && is_among(lexemes[at + 2], "; :")) {
        return std::string(lexemes[at + 1]);
      }
    }
  }
  return "";
}

class GatherFinder {
 public:
  GatherFinder(const TunedShader& subject, const Function& function)
      : subject_(subject), file_(function.file), code_(subject.syntax.files[file_].code) {
    for (const Statement& statement : function.statements) {
      for (const Expression& expression : statement.expressions) {
        visit_all(expression, [&](const Expression& each) { note(each, statement); });
      }
    }
  }

  void add_changes(std::vector<ProposedChange>& changes) {
    for (auto& [family, fetches] : families_) {
      ProposedChange change{"form"};
      while (!fetches.empty()) {
        const auto [x, y] = fetches.begin()->first;
        // In the order of a gather's components.
        const std::array<TexelOffset, 4> square = {
            {{x, y + 1}, {x + 1, y + 1}, {x + 1, y}, {x, y}}};
        if (std::ranges::all_of(square,
                                [&](const TexelOffset& each) { return fetches.contains(each); })) {
          add_square(family, square, fetches, change);
        }
        fetches.erase({x, y});
      }
      if (!change.edits.empty()) {
        change.slot = change.text;
        changes.push_back(std::move(change));
      }
    }
  }

 private:
  using Fetches = std::map<TexelOffset, ChannelFetch>;

  void note(const Expression& whole, const Statement& statement) {
    const bool has_member = whole.kind == Kind::Member;
    const Expression& fetch = has_member ? whole.parts.front() : whole;
    if (!is_fetch(fetch) || !whole.type.is_real() || whole.type.size != 1 ||
        (has_member && fetch.type.size == 1) || !statement.block ||
        statement.kind == Statement::Kind::Loop) {
      return;
    }
    const std::optional<FetchArguments> given = arguments_of(fetch);
    if (!given) {
      return;
    }
    const Expression* place = given->place;
    std::optional<TexelOffset> offset =
        given->offset == nullptr ? TexelOffset() : offset_in(*given->offset);
    if (!given->is_filtered && given->offset == nullptr && place->kind == Kind::Binary &&
        place->text == "+" && offset_in(place->parts.back())) {
      offset = offset_in(place->parts.back());
      place = &place->parts.front();
    }
    if (offset) {
      const std::string text = subject_.text_of(file_, *place);
      families_[{*statement.block, subject_.text_of(file_, fetch.parts.front()),
                 given->sampler == nullptr ? "" : subject_.text_of(file_, *given->sampler),
                 place->kind == Kind::Binary || place->kind == Kind::Choice ? "(" + text + ")"
                                                                            : text,
                 given->is_filtered,
                 has_member ? std::string_view("rgbaxyzw").find(whole.text) % 4 : 0}]
          .emplace(*offset, ChannelFetch{&whole, &statement});
    }
  }

  /// The gather's point is the corner that the four texels share.
  [[nodiscard]] std::string declaration(const FetchFamily& family, TexelOffset corner,
                                        const std::string& name,
                                        const std::string& line_break) const {
    const double half = family.is_filtered ? 0.5 : 1;
    const char* pair = subject_.is_glsl ? "vec2" : "float2";
    const std::string shift =
        fmt::format("{}({:.1f}, {:.1f})", pair, corner.first + half, corner.second + half);
    const std::string size =
        subject_.is_glsl ? fmt::format("vec2(textureSize({}, 0))", family.texture) : name + "Size";
    const std::string point =
        family.is_filtered ? fmt::format("{} + {} / {}", family.place, shift, size)
                           : fmt::format("({}({}) + {}) / {}", pair, family.place, shift, size);
    if (subject_.is_glsl) {
      return fmt::format("vec4 {} = textureGather({}, {}, {});{}", name, family.texture, point,
                         family.channel, line_break);
    }
    constexpr std::array channels = {"Red", "Green", "Blue", "Alpha"};
    return fmt::format(
        "float2 {0};{1}{2}.GetDimensions({0}.x, {0}.y);{1}float4 {3} = {2}.Gather{4}({5}, {6});{1}",
        size, line_break, family.texture, name, channels.at(family.channel),
        family.sampler.empty() ? any_sampler(subject_.syntax) : family.sampler, point);
  }

  void add_square(const FetchFamily& family, const std::array<TexelOffset, 4>& square,
                  Fetches& fetches, ProposedChange& change) const {
    size_t first = code_.size();
    for (const TexelOffset& offset : square) {
      first = std::min(first, fetches.at(offset).statement->attributes);
    }
    const Expression& named_after = *fetches.at(square.back()).whole;
    std::string name = fmt::format("gathered{}", code_[named_after.first].line);
    while (std::ranges::any_of(change.edits,
                               [&](const TextEdit& edit) { return edit.text == name + ".x"; })) {
      name += "b";
    }
    name += family.channel == 0 ? "" : std::string(1, "rgba"[family.channel]);
    const std::string& text = subject_.files[file_].text;
    const size_t begin = code_[first].begin;
    const size_t line = text.rfind('\n', begin) + 1;
    const std::string indent = text.substr(line, text.find_first_not_of(" \t", line) - line);
    change.edits.push_back(
        {file_, begin, begin, declaration(family, square.back(), name, "\n" + indent)});
    for (size_t component = 0; component < square.size(); ++component) {
      const Expression& whole = *fetches.extract(square.at(component)).mapped().whole;
      change.edits.push_back({file_, code_[whole.first].begin, code_[whole.last].end(),
                              fmt::format("{}.{}", name, "xyzw"[component])});
      change.lines.emplace_back(file_, code_[whole.first].line);
    }
    const size_t count = change.lines.size();
    change.text =
        fmt::format("{} for {} fetches of `{}`, at {}", count == 4 ? "a gather" : "gathers", count,
                    family.texture, subject_.place_of(file_, first));
    change.host = {
        family.is_filtered
            ? fmt::format(
                  "`{}` must be read at its first level, and at its texels' centres or with a "
                  "nearest filter.",
                  family.texture)
            : fmt::format("Beyond its edges, `{}` now reads as its sampler says.", family.texture)};
  }

  const TunedShader& subject_;
  size_t file_;
  const std::vector<Lexeme>& code_;
  std::map<FetchFamily, Fetches> families_;
};

}  // namespace

std::vector<ProposedChange> gather_fetches(const TunedShader& subject) {
  std::vector<ProposedChange> changes;
  for (const Function& function : subject.syntax.functions) {
    if (subject.may_edit(function) && subject.source.dialect != Language::Shadertoy &&
        subject.share_of(function.file, function.first, function.last) >= least_share_to_try) {
      GatherFinder(subject, function).add_changes(changes);
    }
  }
  return changes;
}

}  // namespace shaderlens::tuning
