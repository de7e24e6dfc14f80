// What statistics, opcodes and other terms mean.
#pragma once

#include <string>
#include <vector>

namespace shaderlens {

struct Explanation {
  std::string topic;
  /// One that ends in `*` stands for all that start so.
  std::vector<std::string> terms;
  std::string text;
};

const std::vector<Explanation>& glossary();

/// The entries that fit a term or a pasted instruction best, whatever its letter case; perhaps
/// none.
std::vector<Explanation> explain(const std::string& term);

/// The glossary's terms that contain `term`.
std::vector<std::string> terms_like(const std::string& term);

/// The entries as answers to `term`. If that is empty, only their terms, by topic.
std::string to_text(const std::vector<Explanation>& entries, const std::string& term, bool colour);
std::string to_json(const std::vector<Explanation>& entries);

}  // namespace shaderlens
