// Which declarations could have 16 bits, and how to write that.
#pragma once

#include "features/tune/changes/change.hpp"

namespace shaderlens::tuning {

/// A declaration of floats, with all the variables that it declares.
struct Narrowable {
  std::string key;
  std::string name;
  /// Those that mention it.
  std::set<FileLine> lines;
  /// Those of them that set it.
  std::set<FileLine> setting_lines;
  /// For a parameter or a result, those that call its function.
  std::set<FileLine> calling_lines;
  /// Of the time of the lines that mention it.
  double weight = 0;
  /// Declarations that pass values to each other share it.
  size_t group = 0;
};

struct NarrowableFloats {
  /// In the order of the source.
  std::vector<Narrowable> declarations;
  /// As in Narrowing.
  std::set<std::string> unbounded;
};

/// It leaves out what leads to an address, a rounding or a derivative,
/// what counts a loop, what is unbounded or part of a divisor, what meets a constant that 16 bits
/// cannot hold, and what the spelling cannot be given.
NarrowableFloats find_narrowable(const TunedShader& subject, HalfSpelling spelling);

/// Those that the subject's language and compiler have.
std::vector<HalfSpelling> spellings_for(const TunedShader& subject);

/// `chosen` has at least one declaration.
ProposedChange narrowed(const TunedShader& subject, HalfSpelling spelling,
                        const NarrowableFloats& chosen);

/// The edits to `texts`, which are the subject's after other changes.
std::vector<TextEdit> spell_narrowing(const TunedShader& subject,
                                      const std::vector<std::string>& texts,
                                      const Narrowing& narrowing);

/// For each variable of each function, the key of its declaration.
std::vector<std::vector<std::string>> keys_of_variables(const Syntax& syntax);

/// Whether it is a number that 16 bits would make 0, subnormal or infinite.
bool is_beyond_half(const Expression& expression);

}  // namespace shaderlens::tuning
