// shaderlens-translator: reads an order from standard input and writes the reply to standard
// output, as src/compile/direct3d/protocol.hpp has them. It does one order and ends, so it frees
// nothing.
#include <iostream>

#include "compile/direct3d/protocol_json.hpp"
#include "pdb.hpp"
#include "reflection.hpp"
#include "shader.hpp"
#include "tracing.hpp"

namespace shaderlens::direct3d {
namespace {

/// DXC's PDB has a container in one stream. Older versions wrote the container alone.
std::string debug_container(const Order& order) {
  constexpr size_t container_stream = 5;
  if (order.debug_file.empty()) {
    return find_part(order.bytecode, "ILDB") ? order.bytecode : "";
  }
  std::string container = is_pdb(order.debug_file)
                              ? read_streams(order.debug_file).at(container_stream)
                              : order.debug_file;
  const std::optional<Bytes> wanted = find_part(order.bytecode, "HASH");
  const std::optional<Bytes> found = find_part(container, "HASH");
  if (wanted && found && wanted->data != found->data) {
    throw Damage("it is of another build");
  }
  return container;
}

std::vector<Binding> reflect(const Order& order) {
  if (const std::optional<Bytes> part = find_part(order.bytecode, "RDEF")) {
    return reflect_dxbc(*part);
  }
  const std::optional<Bytes> code = find_part(order.bytecode, "DXIL");
  if (!code) {
    return {};
  }
  if (const std::optional<Bytes> part = find_part(order.bytecode, "STAT")) {
    return reflect_dxil(*part);
  }
  // Older compilers left the names in the code.
  const std::string debug = debug_container(order);
  return reflect_dxil(find_part(debug, "STAT").value_or(find_part(debug, "ILDB").value_or(*code)));
}

void add_names(const Order& order, std::vector<Binding>& bindings) {
  try {
    for (Binding& named : reflect(order)) {
      const unsigned index = find_binding(bindings, named.kind, named.space, named.first);
      if (index < bindings.size()) {
        bindings[index].name = std::move(named.name);
        bindings[index].members = std::move(named.members);
      }
    }
  } catch (const std::exception&) {
    // Direct3D runs a shader without looking at its reflection.
    return;
  }
}

Trace trace_to_source(const Order& order, Format format) {
  if (format == Format::Direct3d9) {
    return trace_comment(order.bytecode);
  }
  if (format == Format::Dxil) {
    const std::string debug = debug_container(order);
    return debug.empty() ? Trace()
                         : trace_dxil(find_part(order.bytecode, "DXIL").value_or(Bytes()), debug);
  }
  // FXC writes its PDB into the container, from where a build may move it to a file.
  const std::string_view holder =
      is_container(order.debug_file) ? order.debug_file : order.bytecode;
  const std::string_view pdb = find_part(holder, "SPDB").value_or(Bytes{order.debug_file}).data;
  return pdb.empty() ? Trace() : trace_dxbc(token_part(order.bytecode).value_or(Bytes()), pdb);
}

Trace trace(const Order& order, Format format) {
  Trace found;
  try {
    found = trace_to_source(order, format);
  } catch (const Damage& damage) {
    found.problem = damage.what();
  } catch (const std::out_of_range&) {
    found.problem = "it is damaged";
  }
  if (!found.chains.empty()) {
    return found;
  }
  Trace listed = format == Format::Dxil ? disassemble_dxil(order.bytecode)
                                        : disassemble_tokens(order.bytecode);
  listed.problem = found.problem;
  return listed;
}

Reply carry_out(const Order& order) {
  Reply reply{.description = find_part(order.bytecode, "DXIL") ? describe_dxil(order.bytecode)
                                                               : describe_tokens(order.bytecode)};
  if (order.plan.empty()) {
    add_names(order, reply.description.bindings);
    return reply;
  }
  const Plan& plan = order.plan.front();
  reply.translation = (plan.is_direct3d12 ? translate_as_vkd3d : translate_as_dxvk)(
      order.bytecode, reply.description, plan);
  if (plan.traces) {
    reply.translation.trace = trace(order, reply.description.format);
  }
  return reply;
}

void serve() {
  Reply reply;
  try {
    reply = carry_out(nlohmann::json::from_cbor(std::cin));
  } catch (const Damage& damage) {
    reply.error = std::string("it is damaged: ") + damage.what();
  } catch (const std::runtime_error& error) {
    reply.error = error.what();
  } catch (const std::exception&) {
    reply.error = "it is damaged: its code makes no sense";
  }
  nlohmann::json::to_cbor(reply, std::cout);
}

}  // namespace
}  // namespace shaderlens::direct3d

int main() {  // NOLINT(bugprone-exception-escape): a crash is reported as one.
  std::ios::sync_with_stdio(false);
  shaderlens::direct3d::serve();
}
