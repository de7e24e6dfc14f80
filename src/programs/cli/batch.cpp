#include "programs/cli/batch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <iostream>

#include "programs/cli/dxc_offer.hpp"

namespace shaderlens::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* batch_footer =
    R"(Each PATH is a folder, a shader, a project, a manifest (.toml or .json) or a capture.
-D, -I, -E, -T and `-- FLAGS` are as for `analyze`, and apply to all. Exit status 1 if any failed.

EXAMPLES:
  shaderlens batch shaders -t rx7900xtx,quest3 --resolution 1920x1080
  shaderlens batch shaders.toml --format html -o report.html
  shaderlens batch shaders --shard 2/4 --format json -o part2.json)";

Shard read_shard(const std::string& text) {
  Shard shard;
  const char* end = text.data() + text.size();
  const auto [slash, error] = std::from_chars(text.data(), end, shard.index);
  if (error != std::errc() || *slash != '/' ||
      std::from_chars(slash + 1, end, shard.count) != std::from_chars_result{end, {}}) {
    throw Error(Status::WrongUsage, "--shard takes I/N, such as 1/4");
  }
  return shard;
}

/// A bar on a terminal; in a log, a line now and then.
class ProgressBar {
 public:
  void show(size_t done, size_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (now - shown_ < (is_terminal_ ? 100ms : 10s)) {
      return;
    }
    shown_ = now;
    constexpr size_t cells = 30;
    const size_t filled = cells * done / total;
    const double left = std::chrono::duration<double>(now - start_).count() *
                        static_cast<double>(total - done) / static_cast<double>(done);
    clear();
    std::cerr << fmt::format("[{}{}] {}/{}, about {:.0f} s left{}", std::string(filled, '#'),
                             std::string(cells - filled, '.'), done, total, left,
                             is_terminal_ ? "" : "\n");
    is_showing_ = is_terminal_;
  }

  void clear() {
    if (std::exchange(is_showing_, false)) {
      std::cerr << "\r\033[K";
    }
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_showing_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point shown_ = start_ - (is_terminal_ ? 1s : 0s);
};

struct BatchOutput {
  BatchFormat format = BatchFormat::AsText;
  std::string path;
  /// `time`, `cost` or `none`; empty for the format's own.
  std::string rank;
};

/// Programs read JSON by position, so its items stay in order, and a field of it ranks them.
std::optional<Ranking> ranking_for(const BatchOutput& output) {
  if (output.rank == "none" || (output.rank.empty() && output.format == BatchFormat::AsJson)) {
    return std::nullopt;
  }
  return output.rank == "cost" ? Ranking::ByCost : Ranking::ByTime;
}

/// A ranking holds every item until the end, so this drops what no table shows.
BatchItem as_rows(BatchItem item) {
  item.sources = std::vector<SourceHash>();
  for (ShaderSummary& shader : item.shaders) {
    shader.lines = std::vector<LineSummary>();
    if (const std::optional<Estimate> whole = std::move(shader.estimate)) {
      shader.estimate = {.microseconds = whole->microseconds,
                         .low = whole->low,
                         .high = whole->high,
                         .limiter = whole->limiter,
                         .workload = whole->workload};
    }
  }
  return item;
}

/// The page shows the dearest lines of each shader, by what the rows are ranked by.
BatchItem as_page_rows(BatchItem item, std::optional<Ranking> ranking) {
  constexpr size_t shown = 10;
  item.sources = std::vector<SourceHash>();
  for (ShaderSummary& shader : item.shaders) {
    std::vector<LineSummary> lines = std::move(shader.lines);
    std::vector<LineTime> times =
        shader.estimate ? shader.estimate->lines : std::vector<LineTime>();
    times.resize(std::min(shown, times.size()));
    const auto place_in_estimate = [&](const LineSummary& line) {
      return std::ranges::find_if(times, [&](const LineTime& time) {
        return time.line == line.line && time.file == line.file;
      });
    };
    if (ranking == Ranking::ByCost) {
      std::erase_if(lines, [](const LineSummary& line) { return line.cost == 0; });
      std::ranges::stable_sort(lines, std::greater(), &LineSummary::cost);
    } else {
      std::erase_if(lines, [](const LineSummary& line) { return line.microseconds == 0; });
      std::ranges::stable_sort(lines, {}, place_in_estimate);
    }
    lines.resize(std::min(shown, lines.size()));
    shader.lines = lines;
    if (shader.estimate) {
      shader.estimate->lines = times;
      shader.estimate->functions = std::vector<FunctionTime>();
    }
  }
  return item;
}

void define_batch_output(CLI::App& command, BatchOutput& output) {
  using enum BatchFormat;
  add_choice<BatchFormat>(command, "--format", output.format,
                          {{"text", AsText},
                           {"json", AsJson},
                           {"csv", AsCsv},
                           {"html", AsHtml},
                           {"markdown", AsMarkdown}},
                          "text, json, csv, html or markdown");
  command
      .add_option("--rank", output.rank,
                  "Sort by time or cost; or none, to write each row as it is done. The default is "
                  "time, but none for JSON, which has a field for it")
      ->check(CLI::IsMember({"time", "cost", "none"}))
      ->option_text("NAME");
  command.add_option("-o,--output", output.path, "Write to a file")->option_text("PATH");
}

using ItemSource = std::function<void(const std::function<void(const BatchItem&)>&)>;

Status write_items(const BatchOutput& output, Shard shard, const BatchScope& scope,
                   const ItemSource& source) {
  size_t failed = 0;
  std::string first_failure;
  UnreadInputs unread;
  stream_output(output.path, [&](std::ostream& stream) {
    const std::unique_ptr<BatchWriter> writer =
        BatchWriter::create(output.format, shard, stream, scope);
    const auto write = [&](const BatchItem& item) {
      writer->add(item);
      unread.add(item);
      if (item.status == ItemStatus::Failed && failed++ == 0) {
        first_failure = item.name() + ": " + item.message();
      }
    };
    const std::optional<Ranking> ranking = ranking_for(output);
    const auto shown_part = [&](const BatchItem& item) {
      if (output.format == BatchFormat::AsHtml) {
        return as_page_rows(item, ranking);
      }
      return output.format == BatchFormat::AsJson ? item : as_rows(item);
    };
    if (ranking) {
      std::vector<BatchItem> items;
      source([&](const BatchItem& item) { items.push_back(shown_part(item)); });
      rank_items(items, *ranking);
      std::ranges::for_each(items, write);
    } else {
      source([&](const BatchItem& item) { write(shown_part(item)); });
    }
    writer->finish();
  });
  // Another shard may read them.
  for (const std::string& warning :
       shard.count == 1 ? unread.warnings() : std::vector<std::string>()) {
    std::cerr << to_text(Diagnostic{Severity::Warning, warning}, false);
  }
  if (failed > 0 && (output.format != BatchFormat::AsText || !output.path.empty())) {
    std::cerr << to_text(
        Diagnostic{.message = fmt::format("{} failed; the first is {}", failed, first_failure)},
        false);
  }
  return failed == 0 ? Status::Done : Status::InputFailed;
}

}  // namespace

void define_batch_options(CLI::App& command, BatchCommand& batch) {
  BatchOptions& options = batch.options;
  define_request(command, batch.shared);
  command.add_option("-j,--jobs", options.workers, "Shaders at a time; the default is one a core")
      ->check(CLI::Range(1, 1024))
      ->option_text("N");
  add_repeated(
      command, "--exclude", "PATTERN",
      [&](const std::string& pattern) { options.excluded.push_back(pattern); },
      "Leave out these files or folders");
  command.add_flag_callback(
      "--no-cache", [&] { options.uses_cache = false; },
      "Neither read nor write the cache of results");
  command
      .add_option("--cache-dir", options.cache_folder, "The default is ~/.cache/shaderlens/results")
      ->option_text("DIR");
  command.add_option("--cache-size", options.cache_bytes, "Its bound; the default is 512MB")
      ->transform(CLI::AsSizeValue(false))
      ->option_text("SIZE");
}

BatchOptions complete_batch(const BatchCommand& batch, const std::vector<std::string>& words) {
  BatchOptions options = batch.options;
  Request& request = options.request = batch.shared.request;
  apply_compiler_command(words, request);
  request.targets = batch.shared.settings.targets;
  if (request.inputs.empty()) {
    throw Error(Status::WrongUsage, "name a folder, shader, project or manifest");
  }
  note_inputs(request);
  const Input first = request.inputs.front();
  for (const Input& input : std::exchange(request.inputs, {first})) {
    if (std::tie(input.entry, input.profile, input.stage, input.language) !=
        std::tie(first.entry, first.profile, first.stage, first.language)) {
      throw Error(
          Status::WrongUsage,
          "a batch takes one entry point and profile for all; a manifest can give each its own");
    }
    if (std::ranges::count(options.paths, input.path) == 0) {
      options.paths.push_back(input.path);
    }
  }
  return options;
}

void run_with_progress(const BatchOptions& options,
                       const std::function<void(const BatchItem&)>& take) {
  offer_dxc(options);
  ProgressBar bar;
  size_t items = 0;
  size_t cached = 0;
  run_batch(
      options,
      [&](const BatchItem& item) {
        bar.clear();
        ++items;
        cached += static_cast<size_t>(item.is_cached);
        take(item);
      },
      [&](size_t done, size_t total) { bar.show(done, total); });
  bar.clear();
  if (cached > 0) {
    std::cerr << cached << " of " << items << " came from the cache\n";
  }
}

Subcommand add_batch(CLI::App& app) {
  const auto batch = std::make_shared<BatchCommand>();
  const auto output = std::make_shared<BatchOutput>();
  CLI::App* command =
      app.add_subcommand("batch", "Analyse folders of shaders, or every permutation of a manifest");
  command->usage("Usage: shaderlens batch PATH... [OPTIONS] [-- COMPILER FLAGS]");
  command->footer(batch_footer);
  define_batch_output(*command, *output);
  add_repeated(
      *command, "--shard", "I/N",
      [batch](const std::string& text) { batch->options.shard = read_shard(text); },
      "Do only the Ith of N parts; `merge` joins their JSON");
  command->add_flag("--lines", batch->options.with_lines,
                    "Put each line's time and cost in the JSON, for `check` to blame");
  define_batch_options(*command, *batch);
  return {command, Subcommand::Rest::FilesAndCompilerFlags, [=](const auto& rest) {
            BatchOptions options = complete_batch(*batch, rest);
            options.with_lines |= output->format == BatchFormat::AsHtml;
            return write_items(*output, options.shard, scope_of(options),
                               [&](const auto& take) { run_with_progress(options, take); });
          }};
}

Subcommand add_merge(CLI::App& app) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  const auto output = std::make_shared<BatchOutput>(BatchFormat::AsJson);
  CLI::App* command =
      app.add_subcommand("merge", "Join the JSON of a batch's shards, in any of its formats");
  command->add_option("SHARD", *paths, "Each shard's JSON")->required();
  define_batch_output(*command, *output);
  return {command, Subcommand::Rest::Nothing, [=](const auto&) {
            const BatchResults results = read_batch_results(*paths);
            return write_items(*output, {}, results.scope, [&](const auto& take) {
              std::ranges::for_each(results.items, take);
            });
          }};
}

}  // namespace shaderlens::cli
