#include "plain.hlsl"

struct Seed { float angle; uint slot; };
struct Field { uint tiles : SV_DispatchGrid; float angle; };

[Shader("node")] [NodeLaunch("broadcasting")] [NodeIsProgramEntry]
[NodeMaxDispatchGrid(1024, 1, 1)] [numthreads(32, 1, 1)]
void Sow(DispatchNodeInputRecord<Field> field, uint id : SV_DispatchThreadID)
{
    marks[id] = grow(field.Get().angle + id);
}

[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void Mark(ThreadNodeInputRecord<Seed> seed, [MaxRecords(1)] NodeOutput<Seed> Reap)
{
    ThreadNodeOutputRecords<Seed> next = Reap.GetThreadNodeOutputRecords(1);
    next.Get().angle = grow(seed.Get().angle);
    next.Get().slot = seed.Get().slot;
    next.OutputComplete();
}

[Shader("node")] [NodeLaunch("coalescing")] [numthreads(32, 1, 1)]
void Reap([MaxRecords(32)] GroupNodeInputRecords<Seed> seeds, uint id : SV_GroupIndex)
{
    if (id < seeds.Count())
        marks[seeds[id].slot] = grow(seeds[id].angle);
}
