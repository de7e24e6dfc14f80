struct Spark { float3 position; float heat; uint kind; };
cbuffer Step : register(b0) { float time; uint total; uint target; };
StructuredBuffer<Spark> sparks : register(t0, space100);
ByteAddressBuffer wind : register(t1);
AppendStructuredBuffer<float4> embers : register(u1);
RWStructuredBuffer<float> heats : register(u0);

[numthreads(64, 1, 1)]
void Cool(uint id : SV_DispatchThreadID)
{
    if (id >= total)
        return;
    Spark spark = sparks[id];
    float heat = spark.heat * time;
    if (spark.heat > 0.5)
        for (int step = 0; step < 40; step++)
            heat = sin(heat * 3); // hot
    heats[id] = heat + asfloat(wind.Load(4 * spark.kind));
}

[numthreads(64, 1, 1)]
void Gather(uint id : SV_DispatchThreadID)
{
    embers.Append(sparks[id].position.xyzz);
}

#if __SHADER_TARGET_MINOR >= 6
static const uint lanes = 16 * 2;

[WaveSize(lanes)]
[numthreads(64, 1, 1)]
void Sum(uint id : SV_DispatchThreadID)
{
    RWStructuredBuffer<float> sums = ResourceDescriptorHeap[target];
    Texture2D<float> map = ResourceDescriptorHeap[NonUniformResourceIndex(id % 4)];
    SamplerState nearest = SamplerDescriptorHeap[1];
    sums[id] = WaveActiveSum(map.SampleLevel(nearest, id * time, 0));
}

[numthreads(64, 1, 1)]
void Glow(uint id : SV_DispatchThreadID)
{
    min16float heat = (min16float)heats[id];
    heats[id] = heat * heat + heat;
}
#endif
