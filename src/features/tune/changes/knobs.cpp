// The user's own knobs. A value goes into the source if that has it, and else into the request.
#include <fmt/format.h>

#include "base/text.hpp"
#include "features/tune/changes/change.hpp"

namespace shaderlens::tuning {
namespace {

/// Each replaces the value of a `#define` of that name, and has the present one as its text.
std::vector<TextEdit> find_definitions(const TunedShader& subject, const std::string& name) {
  std::vector<TextEdit> found;
  const auto add = [&](size_t file, const Lexeme& first, const Lexeme& last) {
    found.push_back({file, first.begin, last.end(),
                     subject.files[file].text.substr(first.begin, last.end() - first.begin)});
  };
  for (size_t file = 0; file < subject.files.size(); ++file) {
    const Lexemes& lexemes = subject.syntax.files[file];
    for (const std::vector<Lexeme>& line : lexemes.directives) {
      if (line.size() > 3 && line[1].text == "define" && line[2].text == name &&
          line[2].end() != line[3].begin) {
        add(file, line[3], line.back());
      }
    }
    for (size_t at = 1; at < lexemes.code.size(); ++at) {
      // WGSL has the type after the name.
      const size_t sign = at + (lexemes[at + 1] == ":" ? 3 : 1);
      if (lexemes[at] != name || lexemes[sign] != "=" ||
          !(is_among(lexemes[at - 1], "const override") || lexemes[at - 2] == "const" ||
            lexemes[at - 3] == "const")) {
        continue;
      }
      size_t last = sign;
      while (last + 1 < lexemes.code.size() && !is_among(lexemes[last + 1], "; ,")) {
        last = lexemes.closing(last + 1);
      }
      if (last > sign && last < lexemes.code.size()) {
        add(file, lexemes.code[sign + 1], lexemes.code[last]);
      }
    }
  }
  return found;
}

/// The compiler tells which of them it reads, by failing if that one is spoilt.
void keep_those_in_force(const TunedShader& subject, std::vector<TextEdit>& definitions) {
  std::erase_if(definitions, [&](TextEdit spoilt) {
    spoilt.text = "(";
    const std::optional<Variant> variant = make_variant(subject, {{.edits = {spoilt}}});
    return !variant || compiles(variant->request);
  });
}

ProposedChange with_define(const Setting& setting) {
  const std::string define = setting.name + "=" + setting.value;
  return {.adjust =
              [=](Request& request) {
                const auto is_own = [&](const std::string& each) {
                  return name_of_define(each) == setting.name;
                };
                for (Input& input : request.inputs) {
                  std::erase_if(input.defines, is_own);
                }
                std::erase_if(request.options.defines, is_own);
                request.options.defines.push_back(define);
              },
          .host = {fmt::format("Compile it with -D {}.", define)}};
}

ProposedChange with_constant(const Setting& setting) {
  return {.adjust =
              [=](Request& request) {
                std::erase_if(request.constants,
                              [&](const Setting& each) { return each.name == setting.name; });
                request.constants.push_back(setting);
              },
          .host = {fmt::format("Specialise the constant {} to {}.", setting.name, setting.value)}};
}

bool is_mentioned(const TunedShader& subject, const std::string& name) {
  return subject.source.files->tree().mentions({name});
}

}  // namespace

std::vector<ProposedChange> vary_knob(const TunedShader& subject, const Knob& knob,
                                      const std::vector<InputValue>& inputs) {
  const std::string& name = knob.name;
  const outputs::BuiltPipeline& built = subject.built;
  const bool is_defined =
      std::ranges::count(subject.source.options.defines, name, name_of_define) != 0;
  const bool is_specialised =
      std::ranges::count(built.request.constants, name, &Setting::name) != 0;
  const bool is_constant = std::ranges::count(built.report.constants, name, &Setting::name) != 0 ||
                           name.find_first_not_of("0123456789") == std::string::npos;
  std::vector<TextEdit> definitions;
  if (!is_defined && !is_specialised) {
    definitions = find_definitions(subject, name);
    keep_those_in_force(subject, definitions);
  }
  if (definitions.empty() && !is_constant && !is_specialised) {
    if (std::ranges::any_of(inputs, [&](const InputValue& input) {
          return ("." + input.name).ends_with("." + name);
        })) {
      throw Error(Status::WrongUsage,
                  fmt::format("`{}` is an input of the shader, which --vary cannot change; compare "
                              "its values with `diff --outputs` and --set",
                              name));
    }
    if (!is_mentioned(subject, name)) {
      throw Error(
          Status::WrongUsage,
          fmt::format("the shader has no macro, constant or specialisation constant `{}` to vary",
                      name));
    }
  }
  std::vector<ProposedChange> changes;
  for (const std::string& value : knob.values) {
    ProposedChange& change = changes.emplace_back();
    if (definitions.empty()) {
      change = (is_constant || is_specialised ? with_constant : with_define)({name, value});
    } else if (is_constant) {
      change.host = {fmt::format("If it specialises {}, give it {}.", name, value)};
    }
    change.edits = definitions;
    for (TextEdit& edit : change.edits) {
      edit.text = value;
    }
    change.kind = "knob";
    change.text = fmt::format("{} = {}", name, value);
    change.slot = "knob " + name;
    change.setting = {name, value};
  }
  return changes;
}

}  // namespace shaderlens::tuning
