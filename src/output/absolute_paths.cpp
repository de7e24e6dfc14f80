// The files that fields name are known, and are found in any text by their spelling. Other paths,
// as in a compiler's message or its recorded command line, must look like those of this machine,
// since a slash in a shader is mostly a division, and `/Engine/Common.ush` is no real folder.
#include "output/absolute_paths.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/tools.hpp"

namespace shaderlens {
namespace {

constexpr std::string_view before_a_path = " \t\n\"'`=([{<,;:@";
constexpr std::string_view after_a_path = " \t\r\n\"'`)]}>,;:";
constexpr std::string_view quotation_marks = "\"'`";

bool is_letter_at(std::string_view text, size_t at) {
  return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
}

/// As `C:\` or `C:/`.
bool starts_with_drive(std::string_view text) {
  return is_letter_at(text, 0) &&
         (text.substr(1).starts_with(":\\") || text.substr(1).starts_with(":/"));
}

bool is_folder(std::string_view path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

/// With forward slashes and no dots. Empty if it only leads down from the working folder.
std::string absolute_form(std::string path) {
  if (starts_with_drive(path) || path.starts_with("\\\\")) {
    std::ranges::replace(path, '\\', '/');
    return std::filesystem::path(path).lexically_normal();
  }
  const bool leaves = path.starts_with('/') || path.starts_with("../");
  return leaves ? (std::filesystem::current_path() / path).lexically_normal().string() : "";
}

/// One that climbs to the root spells out the absolute path on its way down.
bool tells_whole_path(const std::string& path) {
  return !path.starts_with("../") || path.ends_with(".." + absolute_form(path));
}

/// Empty unless `path` is `folder` or within it, when it is at least `.`.
std::string relative_form(const std::string& path, const std::string& folder) {
  if (path == folder || path == folder + "/") {
    return ".";
  }
  return path.starts_with(folder + "/") ? path.substr(folder.size() + 1) : "";
}

/// The working folder, or that of the main file. It is empty if names from there would tell more
/// than the user's own project: the name of their home folder, say.
std::string choose_base(const std::string& main_file) {
  const std::string file = absolute_form(main_file);
  std::string base = std::filesystem::current_path();
  if (!file.empty() && relative_form(file, base).empty()) {
    base = std::filesystem::path(file).parent_path();
  }
  return base == "/" || setting("HOME").starts_with(base + "/") ? "" : base;
}

/// Of the path that `text` starts with. It goes on over spaces while it names folders that exist.
size_t length_of_path(std::string_view text, char before) {
  constexpr size_t longest_path = 4096;
  text = text.substr(0, longest_path);
  text = text.substr(0, text.find('\n'));
  if (const size_t closing = text.find(before);
      quotation_marks.find(before) != std::string_view::npos && closing != std::string_view::npos) {
    // A quoted text may itself be in quotes, with a backslash before its own.
    return closing - (text[closing - 1] == '\\' ? 1 : 0);
  }
  size_t existing = starts_with_drive(text) ? 2 : 0;
  for (size_t slash = text.find('/', 1);
       slash != std::string_view::npos && is_folder(text.substr(0, slash));
       slash = text.find('/', slash + 1)) {
    existing = slash;
  }
  const std::string_view path = text.substr(0, text.find_first_of(after_a_path, existing));
  return path.find_last_not_of('.') + 1;
}

/// Whether it starts in a folder of this machine, and goes on as no formula would.
bool is_of_this_machine(std::string_view path) {
  const size_t first = path.find('/', 1);
  if (first == std::string_view::npos || !is_folder(path.substr(0, first))) {
    return false;
  }
  const size_t second = path.find('/', first + 1);
  const size_t dot = path.rfind('.');
  return second != std::string_view::npos || is_folder(path) ||
         (dot != std::string_view::npos && is_letter_at(path, dot + 1));
}

class PathHider {
 public:
  explicit PathHider(const std::string& main_file) : base_(choose_base(main_file)) {}

  void learn(const std::string& file) {
    const std::string path = absolute_form(file);
    if (path.empty()) {
      taken_.insert(file);
    } else if (spellings_.try_emplace(file, file).second) {
      // As SPIR-V's text has it.
      const std::string quoted = compact_json(file);
      spellings_.try_emplace(quoted.substr(1, quoted.size() - 2), file);
    }
  }

  std::string hide_in(std::string_view text) {
    std::string hidden;
    size_t copied = 0;
    for (size_t at = 0; at < text.size(); ++at) {
      if (const auto [length, path] = path_at(text, at); length != 0) {
        hidden.append(text.substr(copied, at - copied)).append(name_for(path));
        copied = at + length;
        at = copied - 1;
      }
    }
    return hidden.append(text.substr(copied));
  }

 private:
  struct Found {
    size_t length = 0;
    std::string path;
  };

  [[nodiscard]] Found path_at(std::string_view text, size_t at) const {
    const std::string_view rest = text.substr(at);
    const bool is_foreign = starts_with_drive(rest) || rest.starts_with("\\\\");
    if (rest.front() != '/' && !is_foreign && !rest.starts_with("../")) {
      return {};
    }
    const std::string_view head = text.substr(0, at);
    const char before = at == 0 ? ' ' : head.back();
    const bool is_announced =
        head.ends_with("-I") || head.ends_with("-I ") || head.ends_with("OpString \"");
    if (!is_announced && !head.ends_with("//") && before_a_path.find(before) == std::string::npos) {
      return {};
    }
    if (Found known = known_at(rest); known.length != 0) {
      const bool is_included = head.ends_with("include \"") || head.ends_with("include \\\"");
      return is_included && !tells_whole_path(known.path) ? Found() : known;
    }
    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with("/ ")) {
      return {};
    }
    const std::string path(rest.substr(0, length_of_path(rest, before)));
    const bool is_path =
        path.starts_with('/')
            ? is_of_this_machine(path) || (is_announced && path.find('/', 1) != std::string::npos)
            : path.size() > 3 && tells_whole_path(path) && (is_announced || path[0] != '\\');
    return is_path ? Found{path.size(), path} : Found();
  }

  /// The longest known spelling that `text` starts with.
  [[nodiscard]] Found known_at(std::string_view text) const {
    while (!text.empty()) {
      const auto next = spellings_.upper_bound(text);
      if (next == spellings_.begin()) {
        break;
      }
      const auto& [spelling, file] = *std::prev(next);
      if (text.starts_with(spelling)) {
        return {spelling.size(), file};
      }
      text = text.substr(0, std::ranges::mismatch(text, spelling).in1 - text.begin());
    }
    return {};
  }

  const std::string& name_for(const std::string& spelling) {
    const auto [entry, is_new] = names_.try_emplace(spelling);
    if (!is_new) {
      return entry->second;
    }
    const std::filesystem::path path = absolute_form(spelling);
    std::string name = base_.empty() ? "" : relative_form(path, base_);
    if (is_folder(path.native())) {
      return entry->second = name.empty() ? label_for(path / "") : name;
    }
    if (name.empty() || taken_.contains(name)) {
      name = label_for(path.parent_path() / "") + "/" + path.filename().string();
    }
    while (!taken_.insert(name).second) {
      name.insert(0, "./");
    }
    return entry->second = name;
  }

  std::string label_for(const std::string& folder) {
    const size_t number = folders_.try_emplace(folder, folders_.size() + 1).first->second;
    return "external-" + std::to_string(number);
  }

  std::string base_;
  /// The ways in which the known files are written.
  std::map<std::string, std::string, std::less<>> spellings_;
  std::map<std::string, std::string> names_;
  std::set<std::string> taken_;
  std::map<std::string, size_t> folders_;
};

// NOLINTNEXTLINE(misc-no-recursion): results are a few levels deep.
void learn_files(const Json& value, PathHider& hider) {
  for (auto member = value.begin(); member != value.end(); ++member) {
    const std::string_view key = value.is_object() ? member.key() : std::string_view();
    if (key == "file" && member->is_string()) {
      hider.learn(member->get_ref<const std::string&>());
    } else if (key == "sources") {
      for (const auto& source : member->items()) {
        hider.learn(source.key());
      }
    } else if (member->is_structured()) {
      learn_files(*member, hider);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): results are a few levels deep.
void hide_within(Json& value, PathHider& hider) {
  if (value.is_string()) {
    value = hider.hide_in(value.get_ref<const std::string&>());
  } else if (value.is_array()) {
    for (Json& item : value) {
      hide_within(item, hider);
    }
  } else if (value.is_object()) {
    Json::object_t hidden;
    hidden.reserve(value.size());
    for (auto& [key, member] : value.get_ref<Json::object_t&>()) {
      hide_within(member, hider);
      hidden.emplace_back(hider.hide_in(key), std::move(member));
    }
    value = std::move(hidden);
  }
}

}  // namespace

void hide_absolute_paths(Json& root, const std::string& main_file) {
  PathHider hider(main_file);
  learn_files(root, hider);
  hide_within(root, hider);
}

}  // namespace shaderlens
