#include "features/tune/changes/subject.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "compile/compilers/compiler.hpp"

namespace shaderlens::tuning {
namespace {

std::set<std::string_view> reached_from(const Syntax& syntax, std::vector<const Function*> open) {
  std::multimap<std::string_view, const Function*> unreached;
  for (const Function& function : syntax.functions) {
    unreached.emplace(function.name, &function);
  }
  std::set<std::string_view> names;
  while (!open.empty()) {
    const Function& caller = *open.back();
    open.pop_back();
    for (size_t at = caller.first; at < caller.last; ++at) {
      while (const auto callee = unreached.extract(syntax.files[caller.file][at])) {
        names.insert(callee.key());
        open.push_back(callee.mapped());
      }
    }
  }
  return names;
}

bool has_recent_version(const Lexemes& lexemes) {
  return std::ranges::any_of(lexemes.directives, [](const std::vector<Lexeme>& directive) {
    return directive.size() > 2 && directive[1].text == "version" &&
           is_among(directive[2].text, "450 460 310 320");
  });
}

}  // namespace

const Shader* primary_shader(const TargetResult& result, Stage stage) {
  const auto found = std::ranges::find_if(result.shaders, [&](const Shader& shader) {
    return shader.is_primary && std::ranges::count(shader.stages, stage) != 0;
  });
  return found == result.shaders.end() ? nullptr : &*found;
}

TunedShader::TunedShader(const outputs::BuiltPipeline& pipeline, const Report& report,
                         const Scene& scene, bool edits_headers)
    : built(pipeline),
      source(
          *std::ranges::find(pipeline.sources, pipeline.build.stages.back().stage, &Source::stage)),
      groups(scene.groups),
      is_glsl(source.language == Language::Glsl || source.language == Language::Shadertoy) {
  const StageCode& code = code_of(built.build.job, source.stage);
  const spirv::Module module = spirv::from_words(code.spirv);
  reflection = reflect(module, entry_point_of(module, code));
  if (source.language == Language::Spirv || source.language == Language::Bytecode) {
    return;
  }
  for (const TreeFile& file : source.files->tree().files) {
    const bool is_named = std::ranges::any_of(built.request.inputs, [&](const Input& input) {
      return built.access->locate(input.path) == file.path;
    });
    if (built.access->is_file(file.path)) {
      const std::string name = files.empty() ? source.path : display_path(source, file.path);
      const std::string bytes = built.access->read(file.path, name);
      files.push_back({name, file.path, bytes, with_plain_line_ends(decode_text(bytes)),
                       is_named || edits_headers});
    }
  }
  std::vector<std::string_view> texts;
  std::ranges::transform(files, std::back_inserter(texts), &SubjectFile::text);
  syntax = read_syntax(texts);
  takes_extensions = is_glsl && source.dialect != Language::Shadertoy && !files.empty() &&
                     has_recent_version(syntax.files.front());
  std::vector<const Function*> others;
  for (const Function& function : syntax.functions) {
    files[function.file].is_editable |= is_entry(function);
    if (function.looks_like_entry &&
        std::ranges::count(built.sources, function.name, &Source::entry) == 0) {
      others.push_back(&function);
    }
  }
  // A function with semantics that this entry point calls is a part of it.
  std::vector<const Function*> own;
  for (const Function& function : syntax.functions) {
    if (is_entry(function)) {
      own.push_back(&function);
    }
  }
  const std::set<std::string_view> reached = reached_from(syntax, own);
  std::erase_if(others, [&](const Function* function) { return reached.contains(function->name); });
  shared_functions = reached_from(syntax, others);
  for (const TargetResult& result : report.results) {
    const Shader* shader = primary_shader(result, source.stage);
    for (const LineTime& line :
         shader == nullptr ? std::vector<LineTime>() : shader->estimate.lines) {
      if (const std::optional<size_t> file = file_named(line.file)) {
        auto& [alone, whole] = shares[{*file, line.line}];
        alone = std::max(alone, line.microseconds / shader->estimate.microseconds);
        whole = std::max(whole, line.inclusive / shader->estimate.microseconds);
      }
    }
  }
}

std::optional<size_t> TunedShader::file_named(const std::string& name) const {
  const auto found = std::ranges::find(files, name, &SubjectFile::name);
  return found == files.end() ? std::nullopt
                              : std::optional(static_cast<size_t>(found - files.begin()));
}

bool TunedShader::is_entry(const Function& function) const {
  return function.name == source.entry || (is_glsl && is_among(function.name, "main mainImage"));
}

bool TunedShader::may_edit(const Function& function) const {
  return files[function.file].is_editable && source.language != Language::Wgsl &&
         !shared_functions.contains(function.name);
}

double TunedShader::share_of(size_t file, size_t first, size_t last) const {
  const std::vector<Lexeme>& code = syntax.files[file].code;
  double sum = 0;
  for (auto line = shares.lower_bound({file, code[first].line});
       line != shares.upper_bound({file, code[last].line}); ++line) {
    sum += line->second.second;
  }
  return sum;
}

bool TunedShader::reaches_word(size_t file, size_t first, size_t last,
                               std::string_view words) const {
  const auto has_word = [&](const Function& part) {
    const std::span code(syntax.files[part.file].code);
    return std::ranges::any_of(code.subspan(part.first, part.last + 1 - part.first),
                               [&](const Lexeme& each) { return is_among(each.text, words); });
  };
  const Function own{.file = file, .first = first, .last = last};
  const std::set<std::string_view> reached = reached_from(syntax, {&own});
  return has_word(own) || std::ranges::any_of(syntax.functions, [&](const Function& function) {
           return reached.contains(function.name) && has_word(function);
         });
}

std::string TunedShader::unused_name(std::string wanted, size_t file) const {
  wanted += file == 0 ? "" : fmt::format("_{}", file);
  while (source.files->tree().mentions({wanted})) {
    wanted += "x";
  }
  return wanted;
}

std::string TunedShader::place_of(size_t file, size_t lexeme) const {
  return fmt::format("{}:{}", files[file].path.filename().string(),
                     syntax.files[file].code[lexeme].line);
}

std::string TunedShader::text_of(size_t file, const Expression& expression) const {
  const std::vector<Lexeme>& code = syntax.files[file].code;
  const size_t begin = code[expression.first].begin;
  return files[file].text.substr(begin, code[expression.last].end() - begin);
}

}  // namespace shaderlens::tuning
