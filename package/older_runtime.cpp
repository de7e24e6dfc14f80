// GCC 14's code calls three functions that the C++ runtime of GCC 12 lacks. With its own copies,
// the shared library loads into programs that already have that runtime, such as Python with NumPy
// on Debian 12.
#include <cxxabi.h>

#include <exception>
#include <string>

template void std::basic_string<char>::_M_replace_cold(pointer, size_type, const char*, size_type,
                                                       size_type);

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtime's names.
extern "C" {

/// The runtime needs no call to set up its streams; the symbol only marks the version.
void _ZSt21ios_base_library_initv() {}

/// An exception has reached a function that must not throw.
[[noreturn]] void __cxa_call_terminate(void* exception) noexcept {
  if (exception != nullptr) {
    abi::__cxa_begin_catch(exception);
  }
  std::terminate();
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
