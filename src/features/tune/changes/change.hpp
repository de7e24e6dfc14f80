// The changes that are worth trying. None is known to be right or to help.
#pragma once

#include "features/tune/changes/subject.hpp"
#include "shaderlens/tuning.hpp"

namespace shaderlens::tuning {

struct TextEdit {
  size_t file = 0;
  size_t begin = 0;
  size_t end = 0;
  std::string text;
  /// It is made only once, however many changes ask for it.
  bool is_shared = false;

  bool operator==(const TextEdit&) const = default;
};

enum class HalfSpelling : uint8_t {
  /// `mediump` or `min16float`, which a driver may take as 32 bits.
  Relaxed,
  /// Types that are 16 bits everywhere, and need a feature of the device.
  Native,
};

/// Declarations go by keys that outlast other edits.
struct Narrowing {
  HalfSpelling spelling = HalfSpelling::Relaxed;
  std::set<std::string> keys;
  /// No operation on these is narrowed.
  std::set<std::string> unbounded;
  /// With GLSL's usual extension, a call such as `sqrt(2)`, or one on a narrow and a wide float, is
  /// ambiguous. AMD's has the same types without that, and gives the same SPIR-V.
  bool keeps_overloads = false;
};

struct ProposedChange {
  /// These two are as in TuneCandidate.
  std::string kind;
  std::string text;
  /// Changes that share it exclude each other.
  std::string slot;
  /// To the subject's own texts. The narrowing is done after them.
  std::vector<TextEdit> edits;
  std::optional<Narrowing> narrowing;
  std::function<void(Request&)> adjust;
  std::vector<std::string> host;
  std::optional<Setting> setting;
  /// The output must not change at all, or it would depend on what the change is about.
  bool is_exact = false;
  /// It computes something else on these lines, so they must have run.
  std::vector<FileLine> lines;
};

/// The subject with some changes made.
struct Variant {
  Request request;
  /// One for each of the subject's files.
  std::vector<std::string> texts;
};

/// Nothing if their edits overlap.
std::optional<Variant> make_variant(const TunedShader& subject,
                                    const std::vector<ProposedChange>& changes);

bool compiles(Request request);

/// Adds `#extension NAME : require` after the `#version` of the first of the files, unless one has
/// it.
void require_extension(const Syntax& syntax, std::string_view first_text, std::string_view name,
                       std::vector<TextEdit>& edits);

/// Puts whole lines before a function and the comment above it.
TextEdit before_function(const Syntax& syntax, std::string_view text, const Function& function,
                         const std::string& lines);

// Each of these gives the changes of one kind.

/// Throws Error if the knob names nothing.
std::vector<ProposedChange> vary_knob(const TunedShader& subject, const Knob& knob,
                                      const std::vector<InputValue>& inputs);
std::vector<ProposedChange> resize_workgroups(const TunedShader& subject);
/// Each is for the one card that its `adjust` leaves in the request.
std::vector<ProposedChange> resize_waves(const TunedShader& subject, const Report& report);
std::vector<ProposedChange> pad_shared_arrays(const TunedShader& subject);
std::vector<ProposedChange> hint_control_flow(const TunedShader& subject);
std::vector<ProposedChange> approximate_functions(const TunedShader& subject);
std::vector<ProposedChange> multiply_powers(const TunedShader& subject);
std::vector<ProposedChange> gather_fetches(const TunedShader& subject);

/// A part of the shader with less of the time than this is left alone.
constexpr double least_share_to_try = 0.03;

}  // namespace shaderlens::tuning
