// A resource that was a place in a heap becomes an array of its own, which its index counts from
// the start of. No block is added or removed, so counts and origins hold for Proton's code too.
#include <algorithm>

#include "compile/direct3d/contents.hpp"
#include "compile/direct3d/jobs.hpp"
#include "compile/direct3d/nodes.hpp"
#include "compile/direct3d/root_buffers.hpp"

namespace shaderlens::direct3d {
namespace {

using spirv::Id;
using spv::Op;

constexpr uint64_t whole_constant_buffer = 1 << 16;

/// `ConstantBuffer<T>` has one member, of its own name.
const std::vector<Member>& own_members(const Binding& binding) {
  const std::vector<Member>& members = binding.members;
  const bool is_wrapped = members.size() == 1 && members.front().name == binding.name &&
                          members.front().stride == 0 && !members.front().members.empty();
  return is_wrapped ? members.front().members : members;
}

/// Proton asks for a treatment of denormals only where the device has it.
bool is_about_denormals(const spirv::Operation& operation) {
  const auto is_any = [&](Op opcode, size_t index, auto flush, auto preserve) {
    return operation.opcode == opcode && (operation.at(index) == spirv::operand(flush) ||
                                          operation.at(index) == spirv::operand(preserve));
  };
  return is_any(Op::OpCapability, 0, spv::Capability::DenormFlushToZero,
                spv::Capability::DenormPreserve) ||
         is_any(Op::OpExecutionMode, 1, spv::ExecutionMode::DenormFlushToZero,
                spv::ExecutionMode::DenormPreserve);
}

std::string variable_name(const Tagged& variable) {
  if (variable.binding == nullptr) {
    return variable.resource.type == VK_DESCRIPTOR_TYPE_SAMPLER ? "SamplerDescriptorHeap"
                                                                : "ResourceDescriptorHeap";
  }
  return name_of(*variable.binding) + (variable.tag == Tag::Counter ? "_counter" : "");
}

class ResourceNamer {
 public:
  ResourceNamer(const StageCode& code, const Layout& layout, const PlacedStage& stage)
      : layout_(layout),
        stage_(stage),
        original_(with_root_buffers_bound(spirv::from_words(code.spirv), stage)),
        declared_(original_),
        module_(original_),
        editor_(module_, entry_points(original_).front().function),
        uses_(find_word_uses(original_)),
        root_(root_variable(declared_)) {
    for (const Tagged& variable : tagged_variables(original_, stage)) {
      variables_.emplace(variable.resource.variable, variable);
    }
  }

  spirv::Module run(OwnBindings& bindings, spirv::RawBlocks& blocks) {
    for (const auto& [id, variable] : variables_) {
      bindings.bind(variable, stage_.stage, module_);
      if (id != root_) {
        editor_.name(id, variable_name(variable));
      }
    }
    describe_blocks(blocks);
    for (size_t at = 0; at < module_.operations.size(); ++at) {
      rewrite(at);
    }
    spirv::Module result = editor_.finish(0);
    std::vector<spirv::Operation>& all = result.operations;
    std::erase_if(all, [](const spirv::Operation& each) {
      return each.opcode == Op::OpNop || is_about_denormals(each);
    });
    all.insert(std::ranges::find(all, Op::OpFunction, &spirv::Operation::opcode), retyped_.begin(),
               retyped_.end());
    if (layout_.record_bytes) {
      supply_records(result, *layout_.record_bytes);
    }
    return result;
  }

 private:
  /// Null unless it is a place in a table.
  [[nodiscard]] const Tagged* in_table(Id id) const {
    const auto found = variables_.find(id);
    return found != variables_.end() && found->second.binding != nullptr &&
                   found->second.placement.kind == Placement::Kind::Table
               ? &found->second
               : nullptr;
  }

  void rewrite(size_t at) {
    spirv::Operation& operation = module_.operations[at];
    if (operation.opcode == Op::OpName &&
        (variables_.contains(operation.at(0)) || operation.at(0) == root_)) {
      operation.opcode = Op::OpNop;
    } else if (operation.opcode == Op::OpVariable) {
      if (const Tagged* own = in_table(operation.at(1));
          own != nullptr && own->binding->count == 1) {
        const Id array = editor_.new_type(
            Op::OpTypeArray, {declared_.pointee(operation.at(1)).at(1), editor_.word(1)});
        retyped_.push_back(operation);
        retyped_.back().operands[0] =
            editor_.pointer_type(static_cast<spv::StorageClass>(operation.at(2)), array);
        operation.opcode = Op::OpNop;
      }
    } else if (operation.opcode == Op::OpAccessChain) {
      if (const Tagged* own = in_table(operation.at(2))) {
        count_from_start(at, *own);
      }
    } else if (operation.opcode == Op::OpLoad && root_ != 0) {
      const spirv::RawPlace place = place_of(declared_, operation.at(2));
      if (place.variable == root_ && place.offset >= layout_.tables_offset() && !place.is_dynamic) {
        operation = {Op::OpCopyObject, {operation.at(0), operation.at(1), editor_.word(0)}};
      }
    }
  }

  void count_from_start(size_t at, const Tagged& variable) {
    Id& index = module_.operations[at].operands.at(3);
    if (variable.binding->count == 1) {
      index = editor_.word(0);
    } else if (variable.placement.offset != 0) {
      editor_.insert_before(at, [&] {
        index = editor_.compute(Op::OpISub, editor_.word_type(),
                                {index, editor_.word(variable.placement.offset)});
      });
    }
  }

  /// The variables of one resource are views of it.
  void describe_blocks(spirv::RawBlocks& blocks) {
    std::map<std::pair<const Binding*, Id>, std::vector<const Tagged*>> resources;
    for (const auto& [id, variable] : variables_) {
      const VkDescriptorType type = variable.resource.type;
      if (variable.tag != Tag::Counter && id != root_ &&
          (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)) {
        resources[{variable.binding, variable.binding == nullptr ? id : 0}].push_back(&variable);
      }
    }
    for (const auto& [key, views] : resources) {
      WordUses uses;
      for (const Tagged* view : views) {
        uses.add(uses_[view->resource.variable]);
      }
      std::vector<Member> members =
          key.first == nullptr ? std::vector<Member>() : own_members(*key.first);
      if (members.empty()) {
        members = views.front()->resource.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                      ? guess_registers(uses, 0, whole_constant_buffer)
                      : std::vector{guess_elements(uses)};
      }
      const spirv::Contents contents = declare_contents(members, editor_);
      for (const Tagged* view : views) {
        blocks[view->resource.variable] = contents;
      }
    }
    if (root_ != 0) {
      editor_.name(root_, "root");
      blocks[root_] = declare_contents(root_members(), editor_);
    }
  }

  std::vector<Member> root_members() {
    std::map<unsigned, const Binding*> constants = {{layout_.tables_offset(), nullptr}};
    std::vector<Member> members;
    for (size_t index = 0; index < stage_.placements.size(); ++index) {
      const Binding& binding = stage_.bytecode.description.bindings[index];
      const Placement& place = stage_.placements[index];
      if (place.kind == Placement::Kind::Constants) {
        constants[layout_.constants_offset() + (4 * place.index)] = &binding;
      } else if (place.kind == Placement::Kind::Address && binding.kind != 'b') {
        members.push_back({.name = name_of(binding),
                           .offset = 8 * place.index,
                           .scalar = Scalar::Unsigned,
                           .columns = 2});
      }
    }
    for (auto own = constants.begin(); std::next(own) != constants.end(); ++own) {
      const unsigned end = std::next(own)->first;
      Member& whole = members.emplace_back(name_of(*own->second), own->first);
      whole.members = own->second->members.empty() ? guess_registers(uses_[root_], own->first, end)
                                                   : own_members(*own->second);
      // A buffer may be declared larger than its constants.
      std::erase_if(whole.members,
                    [&](const Member& each) { return own->first + each.offset >= end; });
    }
    return members;
  }

  const Layout& layout_;
  const PlacedStage& stage_;
  spirv::Module original_;
  spirv::Declarations declared_;
  /// Its operations are replaced one for one.
  spirv::Module module_;
  spirv::Editor editor_;
  std::map<Id, WordUses> uses_;
  std::map<Id, Tagged> variables_;
  Id root_;
  /// Variables that must now come after the new types.
  std::vector<spirv::Operation> retyped_;
};

}  // namespace

NamedJob named_job(Job job, const Layout& layout, const CodeIndices& codes) {
  NamedJob named{std::move(job)};
  OwnBindings bindings(0, named.job.state.descriptors);
  for (size_t index = 0; index < codes.size(); ++index) {
    StageCode& code = named.job.stages[codes[index]];
    code.spirv = to_words(ResourceNamer(code, layout, layout.stages[index])
                              .run(bindings, named.blocks.emplace_back()));
  }
  named.job.state.push_constant_bytes = layout.push_bytes();
  return named;
}

}  // namespace shaderlens::direct3d
