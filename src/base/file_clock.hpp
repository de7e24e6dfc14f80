// Tells whether a file was written while something was being made of it.
#pragma once

#include <ctime>
#include <string>

namespace shaderlens {

/// By the clock that stamps files, which lags the exact one.
timespec file_clock_now();

/// It goes by the time of the last change of status, which no program can set.
bool has_changed_since(const std::string& path, const timespec& start);

}  // namespace shaderlens
