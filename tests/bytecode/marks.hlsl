cbuffer Mode : register(b0) { uint unused; uint quality; };
RWTexture2D<uint> tags : register(u0);
RWTexture2D<float2> motion : register(u1);
RWTexture2D<float4> colour : register(u2);

[numthreads(8, 8, 1)]
void main(uint2 at : SV_DispatchThreadID)
{
    float2 wave = at;
    [branch] if (quality == 2)
        for (int step = 0; step < 200; step++)
            wave = sin(wave * 3);
    tags[at] = at.x;
    motion[at] = wave;
    colour[at] = float4(wave, 0, 1);
}
