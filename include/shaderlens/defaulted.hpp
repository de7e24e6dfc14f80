// A setting that knows whether it was given.
#pragma once

#include <concepts>
#include <optional>

namespace shaderlens {

/// An optional setting that reads as its value, or as `Default` while it is not set. One that is
/// set comes before a manifest's or a project's, even if it is set to the default.
template <typename Value, Value Default = Value{}>
class Defaulted {
 public:
  constexpr Defaulted() = default;
  constexpr Defaulted(Value value) : value_(value), is_set_(true) {}
  template <std::same_as<Value> Given>
  constexpr Defaulted(std::optional<Given> value)
      : value_(value.value_or(Default)), is_set_(value.has_value()) {}

  constexpr operator Value() const { return value_; }

  [[nodiscard]] constexpr Value value() const { return value_; }
  [[nodiscard]] constexpr bool is_set() const { return is_set_; }

 private:
  Value value_ = Default;
  bool is_set_ = false;
};

}  // namespace shaderlens
