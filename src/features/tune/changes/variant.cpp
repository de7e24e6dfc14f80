// Makes changes to the subject's texts.
#include <fmt/format.h>

#include <algorithm>

#include "base/cancellation.hpp"
#include "base/files.hpp"
#include "features/tune/changes/precision.hpp"

namespace shaderlens::tuning {
namespace {

size_t start_of_line(std::string_view text, size_t at) {
  return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
}

/// The user gives a loop's trips by its line, which new lines above it move.
void move_trips(const TunedShader& subject, const std::vector<TextEdit>& edits, Variant& variant) {
  for (TripSetting& setting : variant.request.trips.settings) {
    const TripSetting given = setting;
    for (const TextEdit& edit : edits) {
      const std::string_view text = variant.texts[edit.file];
      const auto line =
          static_cast<unsigned>(std::ranges::count(text.substr(0, edit.begin), '\n')) + 1;
      if (line <= given.line &&
          names_location(given, {subject.files[edit.file].name, given.line})) {
        setting.line += static_cast<unsigned>(
            std::ranges::count(edit.text, '\n') -
            std::ranges::count(text.substr(edit.begin, edit.end - edit.begin), '\n'));
      }
    }
  }
}

/// Insertions at one place keep their order. False if two edits overlap.
bool apply_edits(const TunedShader& subject, const std::vector<TextEdit>& all, Variant& variant) {
  std::vector<TextEdit> edits;
  std::ranges::copy_if(all, std::back_inserter(edits), [&](const TextEdit& edit) {
    return !edit.is_shared || std::ranges::count(edits, edit) == 0;
  });
  std::ranges::stable_sort(
      edits, {}, [](const TextEdit& edit) { return std::tuple(edit.file, edit.begin, edit.end); });
  move_trips(subject, edits, variant);
  for (auto edit = edits.begin(); edit != edits.end();) {
    std::string& text = variant.texts[edit->file];
    std::string result;
    size_t done = 0;
    for (const size_t file = edit->file; edit != edits.end() && edit->file == file; ++edit) {
      if (edit->begin < done) {
        return false;
      }
      result.append(text, done, edit->begin - done).append(edit->text);
      done = edit->end;
    }
    text = std::move(result.append(text, done));
  }
  return true;
}

}  // namespace

std::optional<Variant> make_variant(const TunedShader& subject,
                                    const std::vector<ProposedChange>& changes) {
  Variant variant{subject.built.request};
  std::ranges::transform(subject.files, std::back_inserter(variant.texts), &SubjectFile::text);
  std::vector<TextEdit> edits;
  for (const ProposedChange& change : changes) {
    std::ranges::copy(change.edits, std::back_inserter(edits));
    if (change.adjust) {
      change.adjust(variant.request);
    }
  }
  bool fits = apply_edits(subject, edits, variant);
  for (const ProposedChange& change : changes) {
    if (fits && change.narrowing) {
      fits =
          apply_edits(subject, spell_narrowing(subject, variant.texts, *change.narrowing), variant);
    }
  }
  if (!fits) {
    return std::nullopt;
  }
  for (size_t index = 0; index < subject.files.size(); ++index) {
    if (const SubjectFile& file = subject.files[index]; variant.texts[index] != file.text) {
      std::erase_if(variant.request.texts, [&](const auto& given) {
        return subject.built.access->locate(given.first) == file.path;
      });
      variant.request.texts[file.path] = encode_like(variant.texts[index], file.bytes);
    }
  }
  return variant;
}

bool compiles(Request request) {
  request.trace_source = false;
  try {
    const outputs::BuiltPipeline built(std::move(request));
    return true;
  } catch (const Error&) {
    throw_if_cancelled();
    return false;
  }
}

void require_extension(const Syntax& syntax, std::string_view first_text, std::string_view name,
                       std::vector<TextEdit>& edits) {
  size_t place = 0;
  for (const std::vector<Lexeme>& directive : syntax.files.front().directives) {
    if (directive.size() > 2 && directive[2].text == name && directive[2].region == 0) {
      return;
    }
    if (directive.size() > 2 && directive[1].text == "version" && place == 0) {
      place = std::min(first_text.find('\n', directive.back().end()), first_text.size() - 1) + 1;
    }
  }
  edits.push_back({0, place, place, fmt::format("#extension {} : require\n", name), true});
}

TextEdit before_function(const Syntax& syntax, std::string_view text, const Function& function,
                         const std::string& lines) {
  const std::vector<Lexeme>& code = syntax.files[function.file].code;
  const size_t begin = code[function.first].begin;
  size_t place = start_of_line(text, begin);
  if (text.find_first_not_of(" \t", place) != begin) {
    return {function.file, begin, begin, "\n" + lines, true};
  }
  while (place > 0 && text.substr(start_of_line(text, place - 1)).starts_with("//")) {
    place = start_of_line(text, place - 1);
  }
  return {function.file, place, place, lines + "\n", true};
}

}  // namespace shaderlens::tuning
