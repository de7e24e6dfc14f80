// Edits as `git apply` and `patch -p1` take them.
#pragma once

#include "features/tune/changes/subject.hpp"
#include "shaderlens/tune.hpp"

namespace shaderlens::tuning {

/// Where a patch's paths start: the working folder if the files that may be edited lie within it,
/// and else the top of their repository, or the nearest folder that holds them all.
std::filesystem::path folder_for_patches(const TunedShader& subject);

/// Sets the candidate's files and patch. `texts` has one for each of the subject's files.
void add_patch(const TunedShader& subject, const std::vector<std::string>& texts,
               const std::filesystem::path& folder, TuneCandidate& candidate);

}  // namespace shaderlens::tuning
