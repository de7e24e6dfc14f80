#include "features/tune/patch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/diff/alignment.hpp"
#include "base/files.hpp"

namespace shaderlens {
namespace tuning {
namespace {

/// As git takes them: each with its LF, whatever the encoding.
std::vector<std::string> lines_of_bytes(const std::string& bytes) {
  std::vector<std::string> lines;
  for (size_t start = 0; start < bytes.size(); start += lines.back().size()) {
    lines.push_back(
        bytes.substr(start, std::min(bytes.find('\n', start), bytes.size() - 1) + 1 - start));
  }
  return lines;
}

struct PatchLine {
  char mark = ' ';
  std::string_view text;
  /// The lines before it on each side.
  size_t old_place = 0;
  size_t new_place = 0;
};

std::string write_hunks(const std::string& old_bytes, const std::string& new_bytes) {
  constexpr size_t context = 3;
  const std::vector<std::string> before = lines_of_bytes(old_bytes);
  const std::vector<std::string> after = lines_of_bytes(new_bytes);
  Pairs pairs = align(before, after);
  pairs.emplace_back(before.size(), after.size());
  std::vector<PatchLine> lines;
  size_t old = 0;
  size_t now = 0;
  for (const auto& [old_end, new_end] : pairs) {
    for (; old < old_end; ++old) {
      lines.push_back({'-', before[old], old, now});
    }
    for (; now < new_end; ++now) {
      lines.push_back({'+', after[now], old, now});
    }
    // The last stands for the end.
    lines.push_back({' ', old < before.size() ? std::string_view(before[old]) : "", old++, now++});
  }
  std::string text;
  for (size_t at = 0; at < lines.size(); ++at) {
    if (lines[at].mark == ' ') {
      continue;
    }
    const size_t first = at - std::min(at, context);
    for (size_t next = at; next < lines.size() && next <= at + (2 * context) + 1; ++next) {
      at = lines[next].mark == ' ' ? at : next;
    }
    const size_t end = std::min(at + 1 + context, lines.size() - 1);
    text += fmt::format("@@ -{},{} +{},{} @@\n", lines[first].old_place + 1,
                        lines[end].old_place - lines[first].old_place, lines[first].new_place + 1,
                        lines[end].new_place - lines[first].new_place);
    for (const PatchLine& line : std::span(lines).subspan(first, end - first)) {
      text.append(1, line.mark)
          .append(line.text)
          .append(line.text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
  }
  return text;
}

/// As C quotes it, if it needs that. A tab ends a name with spaces.
std::string name_in_patch(const std::string& name) {
  if (name.find_first_of("\"\\\n\t") != std::string::npos) {
    return fmt::format("{:?}", name);
  }
  return name.find(' ') == std::string::npos ? name : name + "\t";
}

}  // namespace

std::filesystem::path folder_for_patches(const TunedShader& subject) {
  namespace fs = std::filesystem;
  const auto holds_all = [&](const fs::path& folder) {
    return std::ranges::all_of(subject.files, [&](const SubjectFile& file) {
      return !file.is_editable || is_within(file.path, folder);
    });
  };
  fs::path folder = fs::weakly_canonical(subject.built.access->locate("."));
  if (holds_all(folder)) {
    return folder;
  }
  for (folder = fs::weakly_canonical(subject.files.front().path).parent_path();
       !holds_all(folder);) {
    folder = folder.parent_path();
  }
  for (fs::path top = folder; top.has_relative_path(); top = top.parent_path()) {
    if (fs::exists(top / ".git")) {
      return top;
    }
  }
  return folder;
}

void add_patch(const TunedShader& subject, const std::vector<std::string>& texts,
               const std::filesystem::path& folder, TuneCandidate& candidate) {
  for (size_t index = 0; index < texts.size(); ++index) {
    if (const SubjectFile& file = subject.files[index]; texts[index] != file.text) {
      candidate.files.push_back({file.name, file.path, file.text, texts[index]});
      const std::string name =
          std::filesystem::weakly_canonical(file.path).lexically_relative(folder);
      candidate.patch +=
          fmt::format("--- {}\n+++ {}\n", name_in_patch("a/" + name), name_in_patch("b/" + name)) +
          write_hunks(file.bytes, encode_like(texts[index], file.bytes));
    }
  }
  // What comes before the first file is passed over by the tools, and read by whoever reviews it.
  if (!candidate.patch.empty() && !candidate.host.empty()) {
    candidate.patch =
        fmt::format("The application must change too. {}\n\n", fmt::join(candidate.host, " ")) +
        candidate.patch;
  }
}

}  // namespace tuning

void apply_candidate(const TuneCandidate& candidate) {
  std::vector<std::string> contents;
  for (const EditedFile& file : candidate.files) {
    const std::string bytes = read_file(file.path);
    if (with_plain_line_ends(decode_text(bytes)) != file.before) {
      throw Error(Status::InputFailed,
                  "it has changed since the search read it, so nothing was written", file.name);
    }
    contents.push_back(encode_like(file.after, bytes));
  }
  for (size_t index = 0; index < contents.size(); ++index) {
    write_whole(candidate.files[index].path,
                [&](std::ostream& stream) { stream << contents[index]; });
  }
}

}  // namespace shaderlens
