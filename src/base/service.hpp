// Warm workers. Loading a driver or a compiler takes longer than most jobs, so a worker does that
// once, and then forks for each job. No job can leave anything behind for the next.
#pragma once

#include "base/process.hpp"

namespace shaderlens {

/// On a worker's line, this byte ends the job that is running, if one is. Any other starts a job.
constexpr char stop_request = 'x';

/// As run(), for a program that serves jobs as src/programs/worker/serve.hpp says. It stays for
/// later calls with the same program, arguments, folder and environment. Any thread may call this.
Completion run_warm(const Command& command);

}  // namespace shaderlens
