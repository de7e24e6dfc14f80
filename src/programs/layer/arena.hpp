// Memory for copies of what an application passed, which all goes at once.
#pragma once

#include <cstring>
#include <memory_resource>
#include <type_traits>

namespace shaderlens::layer {

class Arena {
 public:
  /// Null for null, and for no elements.
  template <typename Element>
  Element* copy(const Element* elements, size_t count) {
    if (elements == nullptr || count == 0) {
      return nullptr;
    }
    using Unit = std::conditional_t<std::is_void_v<Element>, char, Element>;
    const size_t bytes = count * sizeof(Unit);  // NOLINT(bugprone-sizeof-expression): handles
    return static_cast<Element*>(
        std::memcpy(allocate(bytes), static_cast<const void*>(elements), bytes));
  }

  /// The gaps between the elements stay.
  template <typename Element>
  Element* copy_strided(const Element* elements, size_t count, size_t stride) {
    const size_t bytes = count == 0 ? 0 : ((count - 1) * stride) + sizeof(Element);
    return static_cast<Element*>(copy<void>(elements, bytes));
  }

  const char* copy_text(const char* text) {
    return text == nullptr ? nullptr : copy(text, std::strlen(text) + 1);
  }

  void* allocate(size_t bytes) { return memory_.allocate(bytes); }

  /// False once something could not be copied, and so still points into the application's memory.
  bool is_whole = true;
  /// The device that the copies are for.
  struct Device* device = nullptr;

 private:
  std::pmr::monotonic_buffer_resource memory_{256, std::pmr::new_delete_resource()};
};

}  // namespace shaderlens::layer
