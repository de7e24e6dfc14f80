#include "shaderlens/dxc_offer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "base/tools.hpp"
#include "compile/compilers/compiler.hpp"
#include "compile/languages/source.hpp"
#include "features/batch/items.hpp"

namespace shaderlens {
namespace {

/// What cannot be read is left for the analysis to report.
bool has_hlsl_for_dxc(const Request& request) {
  const FileAccess access(request);
  const auto is_hlsl = [&](const Input& input) {
    try {
      // A pipe can be read only once.
      return access.is_file(access.locate(input.path)) &&
             read_input(input, request, access).language == Language::Hlsl;
    } catch (const Error&) {
      return false;
    }
  };
  return request.options.compiler.value_or(Compiler::Dxc) == Compiler::Dxc &&
         std::ranges::any_of(request.inputs, is_hlsl);
}

bool has_hlsl_for_dxc(batch::Work work) {
  try {
    if (!work.capture) {
      batch::open_work(work);
    }
    return has_hlsl_for_dxc(work.request);
  } catch (const Error&) {
    return false;
  }
}

/// Of several runs at once, only one makes the file. Where none can, DXC could not be installed.
bool claim_offer_if(const std::function<bool()>& has_hlsl) {
  const std::filesystem::path mark = cache_folder() / "dxc-was-offered";
  std::error_code ignored;
  if (!setting("SHADERLENS_DXC").empty() || std::filesystem::exists(mark, ignored) ||
      dxc_compiler.find() || !has_hlsl()) {
    return false;
  }
  std::filesystem::create_directories(mark.parent_path(), ignored);
  const int file = open(mark.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return file >= 0 && close(file) == 0;
}

}  // namespace

bool claim_dxc_offer(const Request& request) {
  return claim_offer_if([&] { return has_hlsl_for_dxc(request); });
}

bool claim_dxc_offer(const BatchOptions& options) {
  return claim_offer_if([&] {
    const batch::Plan plan(options);
    for (size_t order = 0; order < plan.size(); ++order) {
      const batch::Work work = plan.work(order);
      // Every permutation has the same files.
      const bool is_first = order == 0 || work.request.inputs.front().path !=
                                              plan.work(order - 1).request.inputs.front().path;
      if (is_first && has_hlsl_for_dxc(work)) {
        return true;
      }
    }
    return false;
  });
}

}  // namespace shaderlens
