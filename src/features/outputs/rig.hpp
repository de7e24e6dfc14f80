// Runs pipelines for what they write, with 16-bit arithmetic really rounded to 16 bits.
#pragma once

#include "compile/drivers/connection.hpp"
#include "compile/sources/file_access.hpp"
#include "compile/spirv/value_probes.hpp"
#include "engine/build.hpp"
#include "model/output.hpp"

namespace shaderlens::outputs {

/// It refers to both.
live::WorkloadInputs inputs_of(const Workload& workload, const FileAccess& access);

struct BuiltPipeline {
  /// Throws Error if it does not compile.
  explicit BuiltPipeline(Request given);

  Request request;
  std::shared_ptr<const FileAccess> access;
  /// For its sources.
  Report report;
  std::vector<Source> sources;
  Build build;
};

/// One set of inputs. The four after the workload are as in WorkloadInputs.
struct InputSet {
  Workload workload;
  bool has_charts = false;
  bool is_harsh = false;
  bool is_bright = false;
  double float_scale = 1;
  std::map<std::string, std::string> former_names;
  /// In place of the default.
  std::optional<std::array<unsigned, 2>> usual_resolution;
};

struct StagedPipeline {
  Scene scene;
  std::vector<InputValue> inputs;
  /// An error for each name of the workload that the pipeline does not read.
  std::vector<Diagnostic> untaken;
};

/// What a line computed. A line that handles no floats has none.
struct ProbedLine {
  std::string file;
  unsigned line = 0;
  spirv::ProbedValues values;
};

/// For any number of threads.
class Rig {
 public:
  /// `device` is as Request::device. Throws Error if there is no such device.
  explicit Rig(const std::string& device,
               std::chrono::duration<double> run_limit = std::chrono::seconds(20))
      : connection_(device), run_limit_(run_limit) {}

  [[nodiscard]] const live::Connection& connection() const { return connection_; }

  // These throw Error if the pipeline cannot run.

  [[nodiscard]] StagedPipeline stage(const BuiltPipeline& built, const InputSet& inputs) const;
  [[nodiscard]] std::vector<Output> run(const BuiltPipeline& built, Scene scene) const;
  /// The pipeline must be traced. Sorted by file and line.
  [[nodiscard]] std::vector<ProbedLine> probe(const BuiltPipeline& built, Scene scene,
                                              bool finds_failures) const;

 private:
  [[nodiscard]] bool can_record(Stage stage) const;
  [[nodiscard]] std::vector<Written> run_rounded(const BuiltPipeline& built, Scene scene) const;

  live::Connection connection_;
  std::chrono::duration<double> run_limit_;
  std::shared_ptr<live::PictureCache> pictures_ = std::make_shared<live::PictureCache>();
};

/// The name of a render target is that of the fragment shader's variable.
std::string name_of_output(const Scene& scene, const Written& written);

/// If the inputs that only one side has are as many on both, they are taken to have been renamed,
/// in their order. Gives the former names by the present ones.
std::map<std::string, std::string> find_renamed(const std::vector<InputValue>& before,
                                                const std::vector<InputValue>& after);

/// The names of `inputs` that `others` lacks.
std::vector<std::string> inputs_beyond(const std::vector<InputValue>& inputs,
                                       const std::vector<InputValue>& others);

}  // namespace shaderlens::outputs
