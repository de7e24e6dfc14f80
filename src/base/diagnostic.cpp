#include "shaderlens/diagnostic.hpp"

#include <algorithm>

namespace shaderlens {
namespace {

std::string first_error(const std::vector<Diagnostic>& diagnostics) {
  const auto found = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  return found == diagnostics.end() ? "failed" : found->message;
}

}  // namespace

Error::Error(Status status, const std::string& message, const std::string& file)
    : Error(status, std::vector<Diagnostic>{{.message = message, .file = file}}) {}

Error::Error(Cause cause, const std::string& message, const std::string& file)
    : Error(Status::InputFailed,
            std::vector<Diagnostic>{{.message = message, .file = file, .cause = cause}}) {}

Error::Error(Status status, std::vector<Diagnostic> diagnostics)
    : std::runtime_error(first_error(diagnostics)),
      status_(status),
      diagnostics_(std::move(diagnostics)) {}

}  // namespace shaderlens
