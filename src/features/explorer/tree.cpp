#include "features/explorer/tree.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <thread>

#include "base/file_clock.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "features/project/layout.hpp"
#include "model/settings.hpp"

namespace shaderlens::explorer {
namespace {

/// After this no further row is begun, so that the page shows results as they come.
constexpr std::chrono::milliseconds time_for_a_reply{250};

TreeRow row_of(const batch::Work& work) {
  TreeRow row{.label = work.label, .permutation = work.permutation};
  std::string stages;
  std::string settings = compact_json(json_of(settings_of(work.request))) +
                         compact_json(json_of(work.request.workload));
  for (const Input& input : work.request.inputs) {
    // A link to a file must not make its target's folder one of the tree's.
    const std::filesystem::path given = std::filesystem::absolute(input.path).lexically_normal();
    const std::string path = real_path(given.parent_path()) / given.filename();
    if (row.files.empty() || row.files.back() != path) {
      row.files.push_back(path);
    }
    stages += fmt::format("{:?} {:?}", path, input.entry);
    settings += fmt::format("{:?} {} {}", input.profile, input.defines,
                            input.stage ? static_cast<int>(*input.stage) : -1);
  }
  row.id = hash_of(fmt::format("{} {:?} {:?}", stages, row.label, row.permutation));
  row.settings = hash_of(settings);
  return row;
}

void drop_details(BatchItem& item) {
  std::erase_if(item.diagnostics,
                [](const Diagnostic& each) { return each.severity != Severity::Error; });
  for (ShaderSummary& shader : item.shaders) {
    if (std::optional<Estimate>& estimate = shader.estimate; estimate) {
      estimate->lines.clear();
      estimate->functions.clear();
      estimate->assumptions.clear();
    }
  }
}

}  // namespace

struct Tree::Listing {
  explicit Listing(const BatchOptions& options) : plan(options), producer(options, plan) {
    if (plan.size() > limits::tree_rows) {
      throw Error(Status::InputFailed,
                  fmt::format("the explorer lists at most {} files and permutations, and these are "
                              "{}; name a smaller folder, or use `batch`",
                              limits::tree_rows, plan.size()));
    }
    for (size_t order = 0; order < plan.size(); ++order) {
      TreeRow& row = rows.emplace_back(row_of(plan.work(order)));
      // Two entries of a manifest may differ only in their settings.
      while (!orders.try_emplace(row.id, order).second) {
        row.id = hash_of(row.id + row.settings);
      }
    }
  }

  batch::Plan plan;
  batch::Producer producer;
  std::vector<TreeRow> rows;
  std::map<std::string, size_t> orders;
};

Tree::Tree(BatchOptions options, Folders& folders, Sources& sources)
    : options_(std::move(options)), sources_(sources) {
  // The paths stay as the user spelled them, so that the cache of `batch` serves the tree too.
  for (const std::string& path : options_.paths) {
    folders.add(std::filesystem::is_directory(path) ? real_path(path)
                                                    : real_path(path).parent_path());
  }
  const Listing named(options_);
  std::set<std::string> settings;
  std::set<std::filesystem::path> homes;
  for (size_t order = 0; order < named.rows.size(); ++order) {
    if (settings.insert(named.rows[order].settings).second) {
      folders.add_named_by(named.plan.work(order).request);
    }
    for (const std::filesystem::path path : named.rows[order].files) {
      // A manifest names folders by naming files. A project that was merely found names none.
      if (const auto home = is_project(path) ? path : path.parent_path();
          homes.insert(home).second) {
        folders.add(home);
      }
    }
  }
  options_.request.readable_folders = folders.readable();
  listing_ = std::make_shared<Listing>(options_);
}

std::shared_ptr<Tree::Listing> Tree::newest() {
  const std::scoped_lock lock(mutex_);
  return listing_;
}

std::vector<TreeRow> Tree::list() {
  const auto fresh = std::make_shared<Listing>(options_);
  const std::scoped_lock lock(mutex_);
  if (fresh->rows != listing_->rows) {
    listing_ = fresh;
  }
  listing_->producer.finish();
  return listing_->rows;
}

MeasuredRows Tree::measure(const std::vector<std::string>& ids,
                           const std::map<std::string, std::string>& texts) {
  const std::shared_ptr<Listing> listing = newest();
  const timespec start = file_clock_now();
  const auto deadline = std::chrono::steady_clock::now() + time_for_a_reply;
  std::vector<batch::Product> products(ids.size());
  std::atomic<size_t> begun = 0;
  const auto work = [&] {
    for (size_t index = begun++; index < ids.size(); index = begun++) {
      if (const auto found = listing->orders.find(ids[index]); found != listing->orders.end()) {
        products[index] = listing->producer.produce(found->second, texts);
        for (const std::string& path : listing->rows[found->second].files) {
          products[index].files.insert(is_project(path) ? path + "/" + manifest_name : path);
        }
      }
      if (std::chrono::steady_clock::now() > deadline) {
        break;
      }
    }
  };
  // A page has two requests under way, so that one slow shader leaves no core idle for long.
  std::vector<std::jthread> threads((usable_cores() + 1) / 2);
  std::ranges::generate(threads, [&] { return std::jthread(work); });
  threads.clear();

  MeasuredRows reply;
  std::map<std::string, size_t> places;
  for (size_t index = 0; index < std::min(ids.size(), begun.load()); ++index) {
    MeasuredRow& row = reply.rows.emplace_back(ids[index], std::move(products[index].items));
    std::ranges::for_each(row.items, drop_details);
    for (const std::string& path : products[index].files) {
      const auto [place, is_new] = places.try_emplace(path, reply.files.size());
      if (is_new) {
        const std::string real = real_path(path);
        const std::string stamp = sources_.stamp_of(real);
        // A file server's clock may be far ahead of ours.
        const bool is_changing = has_changed_since(real, start) &&
                                 !has_changed_since(real, {file_clock_now().tv_sec + 1, 0});
        reply.files.push_back({real, is_changing ? "changing" : stamp});
      }
      row.files.push_back(place->second);
    }
  }
  return reply;
}

batch::Work Tree::work_of(const std::string& id) {
  const std::shared_ptr<Listing> listing = newest();
  const auto found = listing->orders.find(id);
  if (found == listing->orders.end()) {
    throw Error(Status::InputFailed, "this shader is no longer in the tree");
  }
  return listing->plan.work(found->second);
}

}  // namespace shaderlens::explorer
