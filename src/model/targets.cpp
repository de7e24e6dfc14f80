#include "model/targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "base/assertion.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "data/adreno_statistics.hpp"
#include "data/mali_statistics.hpp"
#include "data/targets.hpp"
#include "model/card_file.hpp"
#include "model/cards.hpp"
#include "shaderlens/targets.hpp"

namespace shaderlens {
namespace {

void add_count_rules(const std::string& name, Device& device) {
  static const std::map<std::string, const char*> tables = {{"adreno", data::adreno_statistics},
                                                            {"mali", data::mali_statistics}};
  const nlohmann::json table = nlohmann::json::parse(tables.at(name));
  device.counts_name = name;
  device.caveat = table.at("caveat");
  for (const nlohmann::json& row : table.at("statistics")) {
    const bool is_property = row.value("property", false);
    device.count_rules.push_back(
        {row.at("name"), row.at("tag"), row.value("maximum", is_property), is_property});
  }
  for (const nlohmann::json& row : table.value("pipelines", nlohmann::json::array())) {
    if (std::ranges::count(device.family.units, row.at("unit").get<std::string>()) != 0) {
      device.pipelines.push_back({row.at("unit"), row.at("label"),
                                  row.value("covers", std::vector<std::string>()),
                                  row.value("cycles_each", 0.0)});
    }
  }
}

/// A figure that is a rate or a scale of the family takes that one's place.
Device with_card(Device device, Card card) {
  for (Amounts* amounts : {&device.family.table.rates, &device.family.table.scales}) {
    for (auto& [name, amount] : *amounts) {
      amount = card.figures.contains(name) ? card.figures.at(name) : amount;
    }
  }
  device.card = std::move(card);
  device.has_default_card = false;
  return device;
}

/// They have no card yet.
std::vector<Device> read_devices() {
  const nlohmann::json table = nlohmann::json::parse(data::targets);
  std::vector<Device> list;
  for (const nlohmann::json& row : table.at("targets")) {
    const nlohmann::json& driver = table.at("drivers").at(row.at("driver"));
    Device device{.target = {.name = row.at("name"),
                             .vendor = driver.at("vendor"),
                             .architecture = row.at("architecture"),
                             .example = row.at("example"),
                             .aliases = row.at("aliases"),
                             .wave_sizes = row.at("wave_sizes"),
                             .card = row.at("card")},
                  .driver = row.at("driver"),
                  .compiler = driver.at("compiler"),
                  .environment = row.value("environment", std::vector<std::string>()),
                  .is_current = driver.at("current") == row.at("name"),
                  .has_foveation = driver.value("foveation", false),
                  .binds_root_buffers = driver.value("binds_root_buffers", false),
                  .family = find_family(row.at("family")),
                  .incidental = driver.at("incidental"),
                  .brands = driver.at("brands")};
    device.caveat = driver.value("caveat", "");
    device.compiled_as = row.value("compiled_as", "");
    device.ray_caveat = driver.value("ray_caveat", "");
    if (driver.contains("statistics")) {
      add_count_rules(driver.at("statistics"), device);
    }
    device.environment.push_back(std::string(driver.at("device_variable")) + "=" +
                                 std::string(row.at("device")));
    list.push_back(std::move(device));
  }
  return list;
}

/// `GeForce RTX 4070 Ti` gives `4070ti`.
std::string essence_of_name(const std::string& name, std::vector<std::string> brands) {
  std::string essence = lower_case(name);
  brands.insert(brands.begin(), {" ", "-", "_", "(tm)", "(r)", "\u2122", "\u00ae", "\u00a0"});
  for (const std::string& word : brands) {
    std::string rest;
    for (const auto part : std::views::split(essence, word)) {
      rest.append(part.begin(), part.end());
    }
    essence = std::move(rest);
  }
  return essence;
}

/// What a name stands for.
struct Meaning {
  const Device* device = nullptr;
  const Card* card = nullptr;
  bool is_target = false;
};

/// A brand tells vendors apart, as in `Arc A750` and `a750`, so each driver has its own names.
class NameIndex {
 public:
  NameIndex() : bare_(read_devices()) {
    for (Device& device : bare_) {
      const auto card = std::ranges::find(listed_cards(), device.target.card,
                                          [](const ListedCard& each) { return each.card.name; });
      SHADERLENS_ASSERT(card != listed_cards().end());
      add(device.target.name, {&device, &card->card, true});
      for (const std::string& alias : device.target.aliases) {
        add(alias, {&device, &card->card, true});
      }
      add_cards(device);
      defaults_.push_back(with_card(device, card->card));
      defaults_.back().has_default_card = true;
    }
  }

  [[nodiscard]] const std::vector<Device>& defaults() const { return defaults_; }

  [[nodiscard]] const Device& bare_device(const std::string& target) const {
    return *std::ranges::find(bare_, target, [](const Device& each) { return each.target.name; });
  }

  /// A target comes before another vendor's card.
  [[nodiscard]] std::optional<Meaning> find(const std::string& name) const {
    std::optional<Meaning> best;
    for (const auto& [brands, meanings] : by_brands_) {
      const auto found = meanings.find(essence_of_name(name, brands));
      if (found != meanings.end() && (!best || found->second.is_target)) {
        best = found->second;
      }
    }
    return best;
  }

 private:
  void add(const std::string& name, Meaning meaning) {
    const std::vector<std::string>& brands = meaning.device->brands;
    by_brands_[brands].emplace(essence_of_name(name, brands), meaning);
  }

  void add_cards(Device& device) {
    for (const auto& [card, aliases] : listed_cards()) {
      if (card.target == device.target.name) {
        std::vector<std::string> names = aliases;
        names.insert(names.begin(), card.name);
        for (const std::string& name : names) {
          add(name, {&device, &card});
          device.target.aliases.push_back(name);
        }
        add(card.title, {&device, &card});
      }
    }
  }

  std::vector<Device> bare_;
  std::vector<Device> defaults_;
  std::map<std::vector<std::string>, std::map<std::string, Meaning>> by_brands_;
};

const NameIndex& name_index() {
  static const NameIndex index;
  return index;
}

bool looks_like_path(const std::string& name) {
  const std::string extension = std::filesystem::path(name).extension();
  return name.find_first_of("/\\") != std::string::npos ||
         (extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0);
}

std::vector<Device> devices_named(const std::string& name, const CardFiles& files) {
  std::vector<Device> found;
  if (essence_of_name(name, {}) == "all") {
    std::ranges::copy_if(devices(), std::back_inserter(found), &Device::is_current);
  } else if (std::optional<Device> device = listed_device(name)) {
    found.push_back(std::move(*device));
  } else if (is_card_file(name, files.folder)) {
    const std::string path = card_file_name(name);
    const Card card = read_card_file(
        files.read ? files.read(path) : read_file(std::filesystem::path(files.folder) / path),
        path);
    found.push_back(with_card(name_index().bare_device(card.target), card));
  } else {
    throw Error(Status::WrongUsage, describe_unknown_name(name));
  }
  return found;
}

}  // namespace

const std::vector<Device>& devices() {
  return name_index().defaults();
}

std::vector<Target> targets() {
  std::vector<Target> list;
  std::ranges::transform(devices(), std::back_inserter(list), &Device::target);
  return list;
}

std::optional<Device> listed_device(const std::string& name) {
  const std::optional<Meaning> meaning = name_index().find(name);
  if (!meaning) {
    return std::nullopt;
  }
  Device device = with_card(*meaning->device, *meaning->card);
  device.has_default_card = meaning->is_target;
  return device;
}

std::string describe_unknown_name(const std::string& name) {
  constexpr size_t suggestions = 4;
  std::vector<std::pair<size_t, std::string>> near;
  for (const Device& device : devices()) {
    const std::string essence = essence_of_name(name, device.brands);
    std::vector<std::string> names = device.target.aliases;
    names.push_back(device.target.name);
    for (const std::string& known : names) {
      const std::string other = essence_of_name(known, device.brands);
      // `RTX 4070 Laptop` is far from `rtx4070` in letters, and near in meaning.
      const bool is_part = std::min(essence.size(), other.size()) > 3 &&
                           (essence.starts_with(other) || other.starts_with(essence));
      const size_t distance = is_part ? 0 : edit_distance(essence, other);
      if (2 * distance <= other.size()) {
        near.emplace_back(distance, known);
      }
    }
  }
  std::ranges::stable_sort(near, {}, [](const auto& each) { return each.first; });
  near.resize(std::min(near.size(), suggestions));
  return fmt::format(
      "there is no target `{}`, and no such card{}{}; `shaderlens targets` lists them all, and a "
      "card file can add one",
      name, near.empty() ? "" : "; the nearest are ", fmt::join(std::views::values(near), ", "));
}

bool is_card_file(const std::string& name, const std::string& folder) {
  if (looks_like_path(name)) {
    return true;
  }
  std::error_code ignored;
  return name != "all" && name != "none" && name != device_target && !name_index().find(name) &&
         std::filesystem::is_regular_file(std::filesystem::path(folder) / name, ignored);
}

std::string card_file_name(const std::string& path) {
  const std::string normal = std::filesystem::path(path).lexically_normal();
  return looks_like_path(normal) ? normal : "./" + normal;
}

std::vector<Device> find_devices(const std::vector<std::string>& names, const CardFiles& files) {
  std::vector<Device> found;
  std::set<std::string> seen_names;
  std::set<std::string> seen_cards;
  for (const std::string& name : names) {
    if (!seen_names.insert(name).second) {
      continue;
    }
    for (Device& device : devices_named(name, files)) {
      if (seen_cards.insert(device.card.name).second) {
        found.push_back(std::move(device));
      }
    }
  }
  return found;
}

std::vector<std::string> canonical_targets(const std::vector<std::string>& names) {
  std::vector<std::string> found;
  for (const Device& device : find_devices(names)) {
    if (std::ranges::count(found, device.target.name) == 0) {
      found.push_back(device.target.name);
    }
  }
  return found;
}

std::vector<std::string> canonical_cards(const std::vector<std::string>& names) {
  std::vector<std::string> found;
  for (const Device& device : find_devices(names)) {
    found.push_back(device.card.name);
  }
  return found;
}

Card find_card(const std::string& name) {
  const std::vector<Device> found = find_devices({name});
  if (found.size() != 1) {
    throw Error(Status::WrongUsage, "`" + name + "` stands for several cards; name one");
  }
  return found.front().card;
}

}  // namespace shaderlens
