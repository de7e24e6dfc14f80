#pragma once

#include <dlfcn.h>

#include <cstddef>

namespace application {

/// Has RenderDoc capture what happens while this lives, if the program runs under it.
class RenderDocFrame {
 public:
  explicit RenderDocFrame(bool is_wanted) {
    constexpr int version_1_0 = 10000;
    const auto get =
        reinterpret_cast<int (*)(int, Function**)>(dlsym(RTLD_DEFAULT, "RENDERDOC_GetAPI"));
    if (is_wanted && get != nullptr && get(version_1_0, &functions_) == 1) {
      functions_[start_place](nullptr, nullptr);
    }
  }
  RenderDocFrame(const RenderDocFrame&) = delete;
  RenderDocFrame& operator=(const RenderDocFrame&) = delete;
  ~RenderDocFrame() {
    if (functions_ != nullptr) {
      functions_[end_place](nullptr, nullptr);
    }
  }

 private:
  using Function = void (*)(void*, void*);
  /// Of StartFrameCapture and EndFrameCapture in its table.
  static constexpr size_t start_place = 19;
  static constexpr size_t end_place = 21;

  Function* functions_ = nullptr;
};

}  // namespace application
