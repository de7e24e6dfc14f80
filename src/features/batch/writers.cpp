//   target   stage        registers  waves   cost  spills  shader
//   gfx1100  fragment            48  16/16   1040       0  lit.hlsl PS [FOG]
//   gfx1100  failed                                        broken.frag
//            broken.frag:3: 'colour' : undeclared identifier
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "base/text.hpp"
#include "features/batch/items.hpp"
#include "output/absolute_paths.hpp"
#include "output/page_json.hpp"
#include "output/views.hpp"

namespace shaderlens {
namespace {

class TextWriter : public BatchWriter {
 public:
  explicit TextWriter(std::ostream& stream) : stream_(stream) {}

  void add(const BatchItem& item) override {
    if (counts_ == decltype(counts_){}) {
      write_header();
    }
    ++counts_.at(static_cast<size_t>(item.status));
    if (item.status != ItemStatus::Ok) {
      write(fmt::format("{:<9}{:<45}{}", item.target, name_of(item.status), item.name()));
    }
    if (item.status == ItemStatus::Failed || item.status == ItemStatus::Unsupported) {
      write(fmt::format("{:9}{}", "", item.message()));
    }
    for (const ShaderSummary& shader : item.shaders) {
      std::string row =
          fmt::format("{:<9}{:<13}{:>9}{:>7}{:>8}{:>6}  {}", item.target, shader.stage,
                      shader.registers, fmt::format("{}/{}", shader.waves, shader.max_waves),
                      figure(shader.cost), shader.spills, item.name());
      row += item.time ? fmt::format(", measured {} us", figure(*item.time / 1000)) : "";
      write(row);
      ++rows_;
      costliest_.emplace(shader.cost_per_64_invocations, std::move(row));
      if (costliest_.size() > shown) {
        costliest_.erase(std::prev(costliest_.end()));
      }
    }
    for (const Diagnostic& diagnostic : item.diagnostics) {
      // Compilers' warnings would drown these, which say that a figure is not what was asked for.
      if (diagnostic.severity == Severity::Warning && diagnostic.file.empty()) {
        write(fmt::format("{:9}warning: {}", "", diagnostic.message));
      }
    }
  }

  void finish() override {
    if (rows_ > 2 * shown) {
      stream_ << "\nThe costliest for 64 invocations\n";
      write_header();
      for (const auto& [cost, row] : costliest_) {
        write(row);
      }
    }
    stream_ << fmt::format("\n{} ok, {} failed, {} unsupported, {} skipped\n", counts_[0],
                           counts_[1], counts_[2], counts_[3]);
  }

 private:
  static constexpr size_t shown = 10;

  void write_header() {
    write(fmt::format("{:<9}{:<13}{:>9}{:>7}{:>8}{:>6}  {}", "target", "stage", "registers",
                      "waves", "cost", "spill", "shader"));
  }

  void write(const std::string& line) {
    Page page(false);
    page.add(line).end_line();
    stream_ << page.text();
  }

  std::ostream& stream_;
  std::array<size_t, 4> counts_{};
  size_t rows_ = 0;
  std::multimap<double, std::string, std::greater<>> costliest_;
};

/// An item a line. With a frame, it is the data of that page.
class JsonWriter : public BatchWriter {
 public:
  JsonWriter(std::ostream& stream, Shard shard, std::optional<BatchScope> scope,
             std::optional<PageFrame> frame)
      : stream_(stream),
        shard_(shard),
        scope_(std::move(scope)),
        frame_(std::move(frame)),
        folder_(scope_ ? batch::folder_around(scope_->sources) : "") {}

  void add(const BatchItem& item) override {
    stream_ << (has_started_ ? ",\n" : opening());
    has_started_ = true;
    Json object = batch::item_json(item);
    if (frame_) {
      // As if the main file were at the top, so that all the items' names start at one folder.
      hide_absolute_paths(object,
                          folder_.empty() ? item.files.front() : (folder_ / "top").string());
    }
    stream_ << (frame_ ? safe_in_script(compact_json(object)) : compact_json(object));
  }

  void finish() override {
    stream_ << (has_started_ ? "" : opening()) << "\n]}\n" << (frame_ ? frame_->after : "");
  }

 private:
  [[nodiscard]] std::string opening() const {
    const std::string shard =
        fmt::format(R"("shard":{{"index":{},"count":{},"plan_hash":"{}"}},)", shard_.index,
                    shard_.count, scope_ ? scope_->plan_hash : "");
    const std::string scope =
        scope_ && !frame_ ? "\"scope\":" + compact_json(batch::scope_json(*scope_)) + "," : "";
    return fmt::format("{}{{\"schema\":1,{}{}\"items\":[\n", frame_ ? frame_->before : "",
                       shard_.count > 1 ? shard : "", scope);
  }

  std::ostream& stream_;
  Shard shard_;
  std::optional<BatchScope> scope_;
  std::optional<PageFrame> frame_;
  std::filesystem::path folder_;
  bool has_started_ = false;
};

class CsvWriter : public BatchWriter {
 public:
  explicit CsvWriter(std::ostream& stream) : stream_(stream) {}

  void add(const BatchItem& item) override {
    start();
    const std::string head =
        fmt::format("{},{},{},{},{}", csv_cell(item.files.front()), name_of(item.status),
                    csv_cell(item.target), csv_cell(item.label), csv_cell(item.permutation));
    const std::string time = item.time ? fmt::format("{:.0f}", *item.time) : "";
    for (const ShaderSummary& shader : item.shaders) {
      stream_ << fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{:.10g},{:.10g},{},,{}\r\n",
                             head, csv_cell(shader.entry), csv_cell(shader.stage), shader.wave_size,
                             shader.instructions, shader.code_bytes, shader.registers,
                             shader.peak_live, shader.spills, shader.scratch, shader.waves,
                             shader.max_waves, csv_cell(shader.limiter), shader.cost,
                             shader.cost_per_64_invocations, csv_cell(shader.bound), time);
    }
    if (item.shaders.empty()) {
      stream_ << fmt::format("{},{},,,,,,,,,,,,,,,{},{}\r\n", head, csv_cell(item.entry),
                             csv_cell(item.message()), time);
    }
  }

  void finish() override { start(); }

 private:
  void start() {
    if (!std::exchange(has_started_, true)) {
      stream_ << "file,status,target,name,permutation,entry,stage,wave_size,instructions,code_"
                 "bytes,registers,peak_live,spills,scratch,waves,max_waves,limiter,cost,cost_per_"
                 "64_invocations,bound,message,time\r\n";
    }
  }

  std::ostream& stream_;
  bool has_started_ = false;
};

}  // namespace

std::unique_ptr<BatchWriter> BatchWriter::create(BatchFormat format, Shard shard,
                                                 std::ostream& stream,
                                                 const std::optional<BatchScope>& scope) {
  switch (format) {
    case BatchFormat::AsJson:
      return std::make_unique<JsonWriter>(stream, shard, scope, std::nullopt);
    case BatchFormat::AsHtml:
      return std::make_unique<JsonWriter>(stream, shard, scope, read_page("batch"));
    case BatchFormat::AsCsv:
      return std::make_unique<CsvWriter>(stream);
    case BatchFormat::AsText:
      break;
  }
  return std::make_unique<TextWriter>(stream);
}

}  // namespace shaderlens
