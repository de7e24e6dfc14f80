// The user's values and files, the sizes of the workload, and the notes on what each input held.
#pragma once

#include <functional>
#include <random>
#include <set>

#include "compile/scene/picture_cache.hpp"
#include "model/replay.hpp"
#include "shaderlens/diagnostic.hpp"
#include "shaderlens/measurement.hpp"
#include "shaderlens/workload.hpp"

namespace shaderlens::live {

class WorkloadInputs {
 public:
  /// Files are read by `read`.
  WorkloadInputs(const Workload& workload, std::function<std::string(const std::string&)> read)
      : workload_(workload), read_(std::move(read)) {}

  /// The value, file or texture that the user gave for the last parts of a dotted name, if any.
  const Setting* value_for(const std::string& name);
  const Setting* file_for(const std::string& name);
  const Setting* texture_for(const std::string& name);
  [[nodiscard]] std::string contents_of(const Setting& file) const { return read_(file.value); }

  /// It depends only on the seed and the name, so two revisions of a shader get the same inputs.
  [[nodiscard]] uint64_t seed_for(const std::string& name) const;

  [[nodiscard]] double scale_for(const std::string& name) const;

  /// The name whose inputs `name` gets, which is its own unless it was renamed.
  [[nodiscard]] const std::string& known_as(const std::string& name) const;

  /// The first note on a name stands.
  void note(const std::string& name, const std::string& value, bool is_synthetic);
  /// Says of all that was noted as made up, but for the `own` inputs and their members, that it
  /// was recorded. Those that `said` has get those words.
  void note_as_recorded(const std::set<std::string>& own,
                        const std::map<std::string, InputValue>& said);
  [[nodiscard]] const std::vector<InputValue>& notes() const { return notes_; }

  /// An error for each value, file or texture that nothing took, with the names that there are.
  [[nodiscard]] std::vector<Diagnostic> find_untaken() const;
  /// Throws them, if there are any.
  void check_all_taken() const;

  [[nodiscard]] const Workload& workload() const { return workload_; }

  /// Those that count where the user gives none. No shader need read them.
  std::vector<Setting> usual_values;
  /// What stands in for made-up inputs, if anything.
  std::shared_ptr<const Replay> replay;
  /// The scene is only for an estimate: no file is read, and bulk data is left unwritten.
  bool is_sketch = false;
  /// Made-up textures hold a chart, and not noise.
  bool has_charts = false;
  /// Made-up values are those that 16 bits find hard: the application has run for an hour, and
  /// surfaces are smooth.
  bool is_harsh = false;
  /// A chart is in HDR unless the texture's format or name speaks against that.
  bool is_bright = false;
  /// For the made-up uniforms whose names suggest no value. Only magnitudes are made larger, since
  /// a colour or a weight ends at 1.
  double float_scale = 1;
  /// By its present name, the former name of each input that was renamed.
  std::map<std::string, std::string> former_names;
  std::shared_ptr<PictureCache> pictures = std::make_shared<PictureCache>();
  std::array<uint32_t, 2> resolution{};
  /// Invocations along each axis of a dispatch, or the pixels of a draw.
  std::array<uint32_t, 3> grid{1, 1, 1};
  /// Of a texture that is made up.
  std::array<uint32_t, 2> texture_size{};

  [[nodiscard]] uint64_t invocations() const { return uint64_t{grid[0]} * grid[1] * grid[2]; }

 private:
  const Setting* take(const std::vector<Setting>& settings, const std::string& name);

  const Workload& workload_;
  std::function<std::string(const std::string&)> read_;
  std::set<const Setting*> taken_;
  std::set<std::string> file_names_;
  std::set<std::string> texture_names_;
  std::set<std::string> noted_;
  std::vector<InputValue> notes_;
};

/// The elements of an array without a size that the user did not size: one for each invocation, or
/// as many as the ids `reach`.
uint64_t default_elements(const WorkloadInputs& workload_inputs, double reach, uint64_t stride);

/// From 0 up to 1, the same with every standard library.
double next_fraction(std::mt19937_64& random);

/// The words between the commas.
std::vector<std::string> split_values(const std::string& text);

/// Whether `name` has one of the lower-case `parts` in it, in any letter case.
bool hints_at(const std::string& name, std::initializer_list<std::string_view> parts);

}  // namespace shaderlens::live
