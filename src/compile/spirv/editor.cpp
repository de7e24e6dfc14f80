#include "compile/spirv/editor.hpp"

#include <algorithm>
#include <cstring>

#include "compile/spirv/declarations.hpp"

namespace shaderlens::spirv {
namespace {

using spv::Op;

/// From this version on, an entry point lists all the global variables that it uses.
constexpr uint32_t version_listing_all = 0x10400;

bool is_unique_type(Op opcode) {
  return opcode == Op::OpTypeVoid || opcode == Op::OpTypeBool || opcode == Op::OpTypeInt ||
         opcode == Op::OpTypeFloat || opcode == Op::OpTypeVector || opcode == Op::OpTypeMatrix ||
         opcode == Op::OpTypeFunction;
}

bool is_declaration_or_later(const Operation& operation) {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(operation.opcode, &has_result, &has_type);
  return operation.opcode == Op::OpTypeForwardPointer || operation.opcode == Op::OpLine ||
         (has_result && operation.opcode != Op::OpExtInstImport &&
          operation.opcode != Op::OpString && operation.opcode != Op::OpDecorationGroup);
}

bool is_after_names(const Operation& operation) {
  const Op opcode = operation.opcode;
  return is_declaration_or_later(operation) || opcode == Op::OpModuleProcessed ||
         opcode == Op::OpDecorate || opcode == Op::OpMemberDecorate || opcode == Op::OpDecorateId ||
         opcode == Op::OpDecorateString || opcode == Op::OpMemberDecorateString ||
         opcode == Op::OpDecorationGroup;
}

Words words_of_text(const std::string& text) {
  Words words((text.size() / sizeof(uint32_t)) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

template <typename Test>
void insert_at_first(Module& module, Test test, const std::vector<Operation>& added) {
  module.operations.insert(std::ranges::find_if(module.operations, test), added.begin(),
                           added.end());
}

}  // namespace

Editor::Editor(const Module& module, Id entry)
    : module_(module), entry_(entry), bound_(module.bound) {
  for (const Operation& operation : module.operations) {
    if (is_unique_type(operation.opcode)) {
      const Words operands(operation.operands.begin() + 1, operation.operands.end());
      declared_[{operation.opcode, operands}] = operation.at(0);
    } else if (operation.opcode == Op::OpDecorate) {
      decorations_.emplace(operation.at(0), &operation);
    }
  }
  const Declarations declarations(module);
  const std::vector<EntryPoint> entries = entry_points(module);
  for (const Id id : std::ranges::find(entries, entry, &EntryPoint::function)->interface) {
    if (const auto built_in = declarations.decoration(id, spv::Decoration::BuiltIn)) {
      const Id pointee = declarations[declarations[id].at(0)].at(2);
      built_ins_[static_cast<spv::BuiltIn>(*built_in)] = {id, pointee};
    }
  }
}

bool Editor::has(spv::Capability capability) const {
  const auto declares = [&](const Operation& operation) {
    return operation.opcode == Op::OpCapability && operation.at(0) == operand(capability);
  };
  return std::ranges::any_of(module_.operations, declares) ||
         std::ranges::any_of(capabilities_, declares);
}

void Editor::require(spv::Capability capability, const std::string& extension) {
  if (has(capability)) {
    return;
  }
  capabilities_.push_back({Op::OpCapability, {operand(capability)}});
  if (!extension.empty()) {
    extensions_.push_back({Op::OpExtension, words_of_text(extension)});
  }
}

void Editor::use_addresses() {
  require(spv::Capability::PhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer");
}

Id Editor::declare(Op opcode, const Words& operands, size_t result_at) {
  const auto [entry, is_new] = declared_.try_emplace({opcode, operands}, bound_);
  if (is_new) {
    Words& all = declarations_.emplace_back(opcode, operands).operands;
    all.insert(all.begin() + static_cast<long>(result_at), new_id());
  }
  return entry->second;
}

Id Editor::type(Op opcode, const Words& operands) {
  return declare(opcode, operands, 0);
}

Id Editor::new_type(Op opcode, const Words& operands) {
  declared_.erase({opcode, operands});
  return type(opcode, operands);
}

Id Editor::pointer_type(spv::StorageClass storage, Id pointee) {
  return type(Op::OpTypePointer, {operand(storage), pointee});
}

Id Editor::constant(Id type, uint32_t bits) {
  return declare(Op::OpConstant, {type, bits}, 1);
}

Id Editor::truth(bool value) {
  return declare(value ? Op::OpConstantTrue : Op::OpConstantFalse, {bool_type()}, 1);
}

Id Editor::constant_of(Op opcode, Id type, Words operands) {
  operands.insert(operands.begin(), type);
  return declare(opcode, operands, 1);
}

Id Editor::setting(Id type, Words bits, uint32_t number) {
  const Id id = new_id();
  bits.insert(bits.begin(), {type, id});
  declarations_.push_back({Op::OpSpecConstant, std::move(bits)});
  decorate(id, spv::Decoration::SpecId, {number});
  return id;
}

Operation name_operation(Id target, const std::string& text) {
  Operation operation{Op::OpName, words_of_text(text)};
  operation.operands.insert(operation.operands.begin(), target);
  return operation;
}

void Editor::name(Id target, const std::string& text) {
  names_.push_back(name_operation(target, text));
}

void Editor::name_member(Id target, uint32_t member, const std::string& text) {
  Words& operands = names_.emplace_back(Op::OpMemberName, words_of_text(text)).operands;
  operands.insert(operands.begin(), {target, member});
}

Id Editor::variable(spv::StorageClass storage, Id type) {
  const Id pointer = pointer_type(storage, type);
  const Id id = new_id();
  declarations_.push_back({Op::OpVariable, {pointer, id, operand(storage)}});
  used_[id] = storage;
  return id;
}

void Editor::decorate(Id target, spv::Decoration decoration, const Words& values) {
  Words& operands =
      annotations_.emplace_back(Op::OpDecorate, Words{target, operand(decoration)}).operands;
  operands.insert(operands.end(), values.begin(), values.end());
}

void Editor::decorate_member(Id target, uint32_t member, spv::Decoration decoration,
                             std::optional<uint32_t> value) {
  annotations_.push_back({Op::OpMemberDecorate, {target, member, operand(decoration)}});
  if (value) {
    annotations_.back().operands.push_back(*value);
  }
}

void Editor::copy_decorations(Id model, Id target, const std::set<spv::Decoration>& left_out) {
  const auto [first, last] = decorations_.equal_range(model);
  for (auto each = first; each != last; ++each) {
    if (!left_out.contains(static_cast<spv::Decoration>(each->second->at(1)))) {
      annotations_.emplace_back(*each->second).operands.front() = target;
    }
  }
}

Id Editor::function(const Words& parameter_types, const std::function<void(const Words&)>& body) {
  Words signature = parameter_types;
  signature.insert(signature.begin(), type(Op::OpTypeVoid));
  body_ = &functions_;
  const Id id = compute(Op::OpFunction, signature[0], {0, type(Op::OpTypeFunction, signature)});
  Words parameters;
  for (const Id parameter : parameter_types) {
    parameters.push_back(compute(Op::OpFunctionParameter, parameter, {}));
  }
  perform(Op::OpLabel, {new_id()});
  body(parameters);
  perform(Op::OpReturn, {});
  perform(Op::OpFunctionEnd, {});
  return id;
}

void Editor::insert_before(size_t index, const std::function<void()>& body) {
  body_ = &insertions_[index];
  body();
}

void Editor::replace(size_t index, const std::function<void()>& body) {
  insert_before(index, body);
  remove(index);
}

void Editor::redefine(size_t index, const std::function<Id()>& make) {
  const Operation& old = module_.operations[index];
  replace(index, [&] { perform(Op::OpCopyObject, {old.at(0), old.at(1), make()}); });
}

void Editor::add_function(const std::vector<Operation>& operations) {
  functions_.insert(functions_.end(), operations.begin(), operations.end());
}

Id Editor::compute(Op opcode, Id type, Words operands) {
  const Id id = new_id();
  operands.insert(operands.begin(), {type, id});
  perform(opcode, operands);
  return id;
}

void Editor::perform(Op opcode, const Words& operands) {
  body_->push_back({opcode, operands});
}

void Editor::call(Id function, Words arguments) {
  arguments.insert(arguments.begin(), function);
  compute(Op::OpFunctionCall, type(Op::OpTypeVoid), std::move(arguments));
}

void Editor::when(Id condition, const std::function<void()>& body) {
  const Id inside = new_id();
  const Id after = new_id();
  perform(Op::OpSelectionMerge, {after, 0});
  perform(Op::OpBranchConditional, {condition, inside, after});
  perform(Op::OpLabel, {inside});
  body();
  perform(Op::OpBranch, {after});
  perform(Op::OpLabel, {after});
}

void Editor::repeat(const std::function<Id()>& body) {
  const Id header = new_id();
  const Id inside = new_id();
  const Id again = new_id();
  const Id after = new_id();
  perform(Op::OpBranch, {header});
  perform(Op::OpLabel, {header});
  perform(Op::OpLoopMerge, {after, again, operand(spv::LoopControlMask::DontUnroll)});
  perform(Op::OpBranch, {inside});
  perform(Op::OpLabel, {inside});
  const Id goes_on = body();
  perform(Op::OpBranch, {again});
  perform(Op::OpLabel, {again});
  perform(Op::OpBranchConditional, {goes_on, header, after});
  perform(Op::OpLabel, {after});
}

Id Editor::load_built_in(spv::BuiltIn built_in, Id type) {
  if (!built_ins_.contains(built_in)) {
    const Id id = variable(spv::StorageClass::Input, type);
    decorate(id, spv::Decoration::BuiltIn, {operand(built_in)});
    const std::vector<EntryPoint> entries = entry_points(module_);
    const Stage stage = std::ranges::find(entries, entry_, &EntryPoint::function)->stage;
    if (stage == Stage::Fragment && type == word_type()) {
      decorate(id, spv::Decoration::Flat);
    }
    built_ins_[built_in] = {id, type};
  }
  const auto [id, own_type] = built_ins_[built_in];
  const Id value = compute(Op::OpLoad, own_type, {id});
  return own_type == type ? value : compute(Op::OpBitcast, type, {value});
}

Operation Editor::extended_entry(Operation entry, uint32_t version) const {
  for (const auto& [id, storage] : used_) {
    if (version >= version_listing_all || storage == spv::StorageClass::Input ||
        storage == spv::StorageClass::Output) {
      entry.operands.push_back(id);
    }
  }
  return entry;
}

Module Editor::finish(uint32_t version) const {
  Module result{std::max(version, module_.version), module_.generator, bound_};
  std::vector<Operation>& operations = result.operations;
  for (size_t index = 0; index < module_.operations.size(); ++index) {
    if (const auto inserted = insertions_.find(index); inserted != insertions_.end()) {
      operations.insert(operations.end(), inserted->second.begin(), inserted->second.end());
    }
    if (removed_.contains(index)) {
      continue;
    }
    const Operation& operation = module_.operations[index];
    const bool is_mode =
        operation.opcode == Op::OpExecutionMode || operation.opcode == Op::OpExecutionModeId;
    if (operation.opcode != Op::OpEntryPoint && (!is_mode || operation.at(0) == entry_)) {
      operations.push_back(operation);
    } else if (!is_mode && operation.at(1) == entry_) {
      operations.push_back(extended_entry(operation, result.version));
    }
  }
  if (has(spv::Capability::PhysicalStorageBufferAddresses)) {
    std::ranges::find(operations, Op::OpMemoryModel, &Operation::opcode)->operands.front() =
        operand(spv::AddressingModel::PhysicalStorageBuffer64);
  }
  operations.insert(operations.end(), functions_.begin(), functions_.end());
  insert_at_first(
      result, [](const Operation& each) { return each.opcode == Op::OpFunction; }, declarations_);
  insert_at_first(result, is_declaration_or_later, annotations_);
  insert_at_first(result, is_after_names, names_);
  insert_at_first(
      result, [](const Operation& each) { return each.opcode != Op::OpCapability; }, extensions_);
  operations.insert(operations.begin(), capabilities_.begin(), capabilities_.end());
  return result;
}

}  // namespace shaderlens::spirv
