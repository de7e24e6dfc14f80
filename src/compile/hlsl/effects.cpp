#include "compile/hlsl/effects.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace shaderlens::hlsl {
namespace {

/// A declaration that starts with one of these is the framework's alone. FXC takes them in any
/// letter case.
bool is_framework_type(const std::string& lower) {
  static const std::set<std::string_view> types = {
      "blendstate",       "depthstencilstate", "rasterizerstate", "stateblock",
      "string",           "vertexshader",      "pixelshader",     "geometryshader",
      "hullshader",       "domainshader",      "computeshader",   "rendertargetview",
      "depthstencilview", "vertexfragment",    "pixelfragment",   "texture"};
  return types.contains(lower);
}

bool is_technique(const std::string& lower) {
  return lower == "technique" || lower == "technique10" || lower == "technique11" ||
         lower == "fxgroup";
}

class EffectRemover {
 public:
  explicit EffectRemover(const Words& words) : words_(words) {}

  Words run() {
    while (words_[at_].kind != Word::Kind::End) {
      declaration();
    }
    kept_.push_back(words_[at_]);
    return std::move(kept_);
  }

 private:
  [[nodiscard]] const Word& word(size_t at) const {
    return words_[std::min(at, words_.size() - 1)];
  }

  void keep_until(size_t end) {
    for (; at_ < end; ++at_) {
      kept_.push_back(words_[at_]);
    }
  }

  /// The index after `< string label = "Tint"; >`, or `at` if no annotations start there.
  [[nodiscard]] size_t after_annotations(size_t at) const {
    const bool has_pair = word(at + 1).kind == Word::Kind::Name &&
                          word(at + 2).kind == Word::Kind::Name &&
                          (word(at + 3).text == "=" || word(at + 3).text == "[");
    const bool is_empty = word(at + 1).text == ">" && word(at + 2).kind != Word::Kind::Name;
    if (word(at).text != "<" || !(has_pair || is_empty) || word(at - 1).text == "template") {
      return at;
    }
    size_t end = at + 1;
    while (word(end).kind != Word::Kind::End && word(end).text != ">") {
      end = after_brackets(words_, end);
    }
    return after_brackets(words_, end);
  }

  /// The index after the first `last` that is in no brackets or annotations, and after what it
  /// opens.
  [[nodiscard]] size_t after_first(std::string_view last, size_t at) const {
    while (word(at).kind != Word::Kind::End && word(at).text != last) {
      at = std::max(after_annotations(at), after_brackets(words_, at));
    }
    return after_brackets(words_, at);
  }

  /// The index of its type.
  [[nodiscard]] size_t after_storage_classes() const {
    size_t at = at_;
    while (word(at).text == "shared" || word(at).text == "uniform" || word(at).text == "extern" ||
           word(at).text == "const" || word(at).text == "static") {
      ++at;
    }
    return at;
  }

  /// Removes it if it is the framework's alone.
  bool remove_whole() {
    const size_t type = after_storage_classes();
    const std::string lower = lower_case(word(type).text);
    const Word& following = word(type + 1);
    if (own_types_.contains(word(type).text)) {
      return false;
    }
    if (is_technique(lower) &&
        (following.kind == Word::Kind::Name || following.text == "{" || following.text == "<")) {
      at_ = after_first("{", type);
      return true;
    }
    // `texture2D` is Direct3D 9's, and only `Texture2D` can be sampled.
    const bool is_old_texture =
        word(type).text.starts_with("texture") && (lower == "texture1d" || lower == "texture2d" ||
                                                   lower == "texture3d" || lower == "texturecube");
    if ((is_framework_type(lower) || is_old_texture) && following.kind == Word::Kind::Name &&
        word(type + 2).text != "(" && !has_members(following.text)) {
      at_ = after_first(";", type);
      return true;
    }
    return false;
  }

  /// Whether the name is followed by a point anywhere.
  bool has_members(std::string_view name) {
    if (objects_.empty()) {
      objects_.emplace();
      for (size_t at = 1; at < words_.size(); ++at) {
        if (words_[at].text == ".") {
          objects_.insert(words_[at - 1].text);
        }
      }
    }
    return objects_.contains(name);
  }

  /// Goes through one declaration at the top of the file, of a namespace or of a constant buffer.
  void declaration() {
    if (word(at_).text == "}" || word(at_).kind == Word::Kind::Directive) {
      keep_until(at_ + 1);
      return;
    }
    if (remove_whole()) {
      return;
    }
    const std::string_view type = word(after_storage_classes()).text;
    const bool is_sampler = lower_case(type).starts_with("sampler");
    const bool has_members = type == "namespace" || type == "cbuffer" || type == "tbuffer";
    bool has_parameters = false;
    bool has_value = false;
    while (word(at_).kind != Word::Kind::End) {
      const std::string_view text = word(at_).text;
      if (text == "struct" || text == "class") {
        own_types_.insert(word(at_ + 1).text);
      }
      if (const size_t end = has_value ? at_ : after_annotations(at_); end != at_) {
        at_ = end;
      } else if ((text == "=" && lower_case(word(at_ + 1).text) == "sampler_state") ||
                 (is_sampler && !has_parameters &&
                  (text == "{" || (text == "=" && word(at_ + 1).text == "{")))) {
        at_ = after_first("{", at_);
      } else {
        has_parameters |= text == "(" && word(at_ - 1).text != "register";
        has_value |= text == "=";
        keep_until(text == "{" && has_members ? at_ + 1 : after_brackets(words_, at_));
        if (text == ";" || (text == "{" && !has_value)) {
          return;
        }
      }
    }
  }

  const Words& words_;
  Words kept_;
  size_t at_ = 0;
  std::set<std::string_view> own_types_;
  std::set<std::string_view> objects_;
};

}  // namespace

bool remove_effects(Words& words) {
  const size_t count = words.size();
  words = EffectRemover(words).run();
  return words.size() != count;
}

}  // namespace shaderlens::hlsl
