// Searches for edits that make a shader faster and leave its output as good as it was. docs/tune.md
// says what is tried, and what a finding has been held to.
#pragma once

#include "shaderlens/tuning.hpp"

namespace shaderlens {

/// Takes `NAME=A,B`. Throws Error for any other text.
Knob read_knob(const std::string& text);

/// It changes no file. Throws Error if the pipeline does not compile for every card or cannot be
/// run, or if a knob names nothing.
Tuning tune(const Request& request, const TuneOptions& options);

/// Writes the candidate's files, each in its own encoding and line ends. Throws Error, before it
/// writes any, if one has changed since it was read.
void apply_candidate(const TuneCandidate& candidate);

/// Without the diagnostics.
std::string to_text(const Tuning& tuning, bool colour);
std::string to_json(const Tuning& tuning);

}  // namespace shaderlens
