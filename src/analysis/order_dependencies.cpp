// A write must stay after the reads of the value it replaces, or after the write of that value if
// nothing read it. Memory spaces are treated as registers, whose loads also follow the last store.
//
// Each search runs backward along the wave's edges and ends on a path at the first write. A chain
// of optional blocks would tie every one of them to all before it, so a search also ends after
// the nearest few blocks with an access; the rest are ordered through those.
//
// Many searches can still cross the same long stretch, or meet the same full block, as from the
// cases of a large switch. So those of one register share a budget in proportion to the code.
#include <algorithm>
#include <span>
#include <utility>

#include "analysis/dependencies.hpp"
#include "model/predecessors.hpp"

namespace shaderlens {
namespace {

constexpr unsigned nearest_blocks = 8;

/// The budget is in steps, each over one block or access. Ordinary code does not use it up.
constexpr int64_t steps_at_first = 65536;
constexpr int64_t steps_for_each_block_and_access = 64;
constexpr int64_t steps_for_each_search = 256;
constexpr int64_t steps_of_a_dependency = 16;

/// What one instruction does to one register or memory space.
struct Touch {
  Index instruction = 0;
  uint64_t read = 0;
  uint64_t written = 0;
};

/// The parts that a search is still following, and those for which it has met a read.
struct Search {
  Index block = 0;
  uint64_t parts = 0;
  uint64_t seen_read = 0;
};

/// For each block, its part of `touches`, which are ascending.
std::vector<std::span<const Touch>> split_by_block(const Listing& listing,
                                                   const std::vector<Touch>& touches) {
  std::vector<std::span<const Touch>> parts;
  parts.reserve(listing.blocks.size());
  auto next = touches.begin();
  for (const Block& block : listing.blocks) {
    const auto first = next;
    next = std::find_if(first, touches.end(),
                        [&](const Touch& touch) { return touch.instruction >= block.end(); });
    parts.emplace_back(first, next);
  }
  return parts;
}

class Orderer {
 public:
  Orderer(const Listing& listing, DependencyLists& lists)
      : listing_(listing),
        predecessors_(find_predecessors(listing, Scope::Wave)),
        lists_(lists),
        visited_by_(listing.blocks.size()) {}

  void order(const std::vector<Touch>& touches, bool is_memory) {
    if (touches.empty()) {
      return;
    }
    std::vector<Touch> stores;
    if (is_memory) {
      std::ranges::copy_if(touches, std::back_inserter(stores), &Touch::written);
      stores_inside_ = split_by_block(listing_, stores);
    }
    inside_ = split_by_block(listing_, touches);
    steps_left_ = steps_at_first +
                  (steps_for_each_block_and_access * (std::ssize(inside_) + std::ssize(touches)));
    for (Index block = 0; block < inside_.size(); ++block) {
      for (const Touch& touch : inside_[block]) {
        if (touch.written != 0 || is_memory) {
          search_from(block, touch);
        }
      }
    }
  }

 private:
  void search_from(Index block, const Touch& from) {
    ++search_number_;
    steps_left_ += steps_for_each_search;
    // The instruction's own read of a register is a data dependency on the write before it.
    const bool writes = from.written != 0;
    Search start{.block = block,
                 .parts = writes ? from.written : from.read,
                 .seen_read = writes ? from.read : 0};
    // Loads are not ordered among themselves.
    const std::vector<std::span<const Touch>>& wanted = writes ? inside_ : stores_inside_;
    const std::span<const Touch> own = wanted[block];
    scan({own.begin(), std::ranges::lower_bound(own, from.instruction, {}, &Touch::instruction)},
         from, start);
    queue_.assign(1, start);
    unsigned blocks_found = 0;
    for (size_t next = 0; next < queue_.size() && blocks_found < nearest_blocks; ++next) {
      const Search current = queue_[next];
      for (const Arrival& arrival : predecessors_[current.block]) {
        if (current.parts == 0 || steps_left_ <= 0) {
          break;
        }
        --steps_left_;
        if (std::exchange(visited_by_[arrival.from], search_number_) != search_number_) {
          Search onward{arrival.from, current.parts, current.seen_read};
          scan(wanted[arrival.from], from, onward);
          blocks_found += inside_[arrival.from].empty() ? 0 : 1;
          queue_.push_back(onward);
        }
      }
    }
  }

  void scan(std::span<const Touch> touches, const Touch& from, Search& search) {
    for (auto touch = touches.rbegin();
         touch != touches.rend() && search.parts != 0 && steps_left_ > 0; ++touch) {
      --steps_left_;
      const bool after_write = (touch->written & search.parts & ~search.seen_read) != 0;
      search.parts &= ~touch->written;
      const bool after_read = from.written != 0 && (touch->read & search.parts) != 0;
      search.seen_read |= after_read ? touch->read : 0;
      if ((after_write || after_read) && touch->instruction != from.instruction) {
        lists_[from.instruction].push_back({touch->instruction, DependencyKind::Order});
        steps_left_ -= steps_of_a_dependency;
      }
    }
  }

  const Listing& listing_;
  Predecessors predecessors_;
  DependencyLists& lists_;
  /// For each block, its touches of the register that is being ordered.
  std::vector<std::span<const Touch>> inside_;
  std::vector<std::span<const Touch>> stores_inside_;
  int64_t steps_left_ = 0;
  std::vector<size_t> visited_by_;
  size_t search_number_ = 0;
  std::vector<Search> queue_;
};

Touch& touch_at(std::vector<Touch>& touches, Index instruction) {
  if (touches.empty() || touches.back().instruction != instruction) {
    touches.push_back({.instruction = instruction});
  }
  return touches.back();
}

}  // namespace

void add_order_dependencies(const Listing& listing, DependencyLists& lists) {
  std::vector<std::vector<Touch>> registers(listing.registers.size());
  std::vector<std::vector<Touch>> spaces(listing.memory_spaces.size());
  for (Index at = 0; at < listing.instructions.size(); ++at) {
    const Instruction& instruction = listing.instructions[at];
    for (const Access& read : instruction.reads) {
      touch_at(registers[read.reg], at).read |= read.parts;
    }
    for (const Access& write : instruction.writes) {
      touch_at(registers[write.reg], at).written |= write.parts;
    }
    for (const Index space : instruction.loads) {
      touch_at(spaces[space], at).read = 1;
    }
    for (const Index space : instruction.stores) {
      touch_at(spaces[space], at) = {.instruction = at, .written = 1};
    }
  }
  Orderer orderer(listing, lists);
  for (const std::vector<Touch>& touches : registers) {
    orderer.order(touches, false);
  }
  for (const std::vector<Touch>& touches : spaces) {
    if (std::ranges::any_of(touches, &Touch::written)) {
      orderer.order(touches, true);
    }
  }
}

}  // namespace shaderlens
