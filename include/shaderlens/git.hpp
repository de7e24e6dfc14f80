// Shaders as they were at a commit. These run `git`, and change nothing in the repository.
#pragma once

#include "shaderlens/request.hpp"

namespace shaderlens {

/// The request with its files, and all that they include, as they were at `commit`: anything that
/// git takes for one, such as `HEAD~2` or `main`. An include that the commit lacks, such as a
/// generated one, stays as it is on disk. Throws Error if there is no such commit, or it lacks an
/// input.
Request at_commit(Request request, const std::string& commit);

}  // namespace shaderlens
