// The worker's side of src/base/service.hpp.
#pragma once

#include <functional>
#include <string>

namespace shaderlens {

/// For each byte that arrives on descriptor 3, forks a process that calls `work` with all of
/// standard input and exits with its result, and answers with that process's wait status. Ends when
/// the line is closed. `warm_up` is called before the second job, so that a single job never waits
/// for it.
[[noreturn]] void serve(const std::function<int(const std::string& input)>& work,
                        const std::function<void()>& warm_up);

/// Serves jobs for the Slang compiler in `library`. A job is a folder and slangc's arguments, each
/// ended by a zero byte.
[[noreturn]] void serve_slang(const char* library);

}  // namespace shaderlens
