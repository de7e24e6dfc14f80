// ANV's resources. What other vendors call a wave is a thread of an execution unit here.
#pragma once

#include "anv_private.h"
#include "common/intel_compute_slm.h"
#include "resources.h"

/// The listing that the generator made for these statistics, or null. Defined in brw_listing.cpp.
const char* brw_find_listing(unsigned stage, const struct genisa_stats* statistics);

#define MAX_SHARED_KILOBYTES 256

/// From Xe-HP on, the driver's table holds Xe-HP's 16 as a placeholder for what a real kernel
/// reports. A core of Xe2 or Xe3 has 8 EUs, each twice as wide.
static inline unsigned eus_per_core(const struct intel_device_info* gpu) {
  return gpu->ver >= 20 ? 8 : gpu->max_eus_per_subslice;
}

/// `sizes` has room for MAX_SHARED_KILOBYTES + 1 numbers.
static inline void add_workgroup_limits(const struct intel_device_info* gpu,
                                        const struct brw_cs_prog_data* program, unsigned width,
                                        unsigned* sizes, struct resources* all) {
  const unsigned* size = program->local_size;
  all->workgroup_waves = DIV_ROUND_UP(size[0] * size[1] * size[2], width);
  all->units_per_core = eus_per_core(gpu);
  unsigned count = 0;
  for (unsigned bytes = 1024; bytes <= intel_device_info_get_max_slm_size(gpu); bytes += 1024) {
    if (intel_compute_slm_calculate_size(gpu->ver, bytes) == bytes) {
      sizes[count++] = bytes;
    }
  }
  const unsigned capacity = gpu->ver >= 12 ? intel_device_info_get_max_preferred_slm_size(gpu)
                                           : intel_device_info_get_max_slm_size(gpu);
  add_limit(all, (struct limit){"shared_memory", "bytes of SLM", program->base.total_shared,
                                capacity, 1024, all->workgroup_waves, all->units_per_core, sizes});
}

/// The caller frees the text.
static inline char* describe_resources(const struct intel_device_info* gpu,
                                       const struct anv_shader* shader, unsigned executable) {
  const unsigned width = shader->stats[executable].dispatch_width;
  struct resources all = {
      .hardware_stage = "", .unit = "threads per EU", .max_waves = gpu->num_thread_per_eu};
  unsigned registers = 128;
  struct limit file = {"registers", "GRFs", registers, registers * all.max_waves, registers, 1, 1};
  if (gpu->ver >= 30) {
    // Threads share 32 blocks of 32 registers, and the compiler's model has each take at least 3.
    // All widths of a fragment shader are dispatched with the largest one's count.
    registers = (ptl_register_blocks(shader->prog_data->grf_used) + 1) * 32;
    all.max_waves = 32 / 3;
    file = (struct limit){"registers", "GRFs", registers, 32 * 32, 32, 1, 1};
  }
  add_limit(&all, file);
  snprintf(all.allocated, sizeof(all.allocated), "\"grf\":%u", registers);
  unsigned sizes[MAX_SHARED_KILOBYTES + 1] = {0};
  if (mesa_shader_stage_uses_workgroup(shader->vk.stage)) {
    add_workgroup_limits(gpu, brw_cs_prog_data_const(shader->prog_data), width, sizes, &all);
  }
  return resources_json(&all);
}
