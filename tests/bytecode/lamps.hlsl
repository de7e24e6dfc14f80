#include "falloff.hlsli"

#define LAYOUT "CBV(b0), RootConstants(b1, num32BitConstants=2), " \
    "DescriptorTable(SRV(t0, numDescriptors=4), SRV(t2, space=7), visibility=SHADER_VISIBILITY_PIXEL), " \
    "StaticSampler(s0, filter=FILTER_MIN_MAG_LINEAR_MIP_POINT, addressU=TEXTURE_ADDRESS_CLAMP)"

struct Lamp { float3 position; float power; };
cbuffer Room : register(b0) { float4x4 toRoom; int lampCount; float sharpness; Lamp lamps[64]; };
cbuffer Draw : register(b1) { float exposure; uint bounces; };
Texture2D albedo : register(t1);
Texture2D dirt : register(t3);
SamplerState smooth : register(s0);

float Shine(Lamp lamp, float3 at)
{
    float reach = length(lamp.position - at); // length
    return lamp.power * Falloff(reach); // call of Falloff
}

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0, float3 local : TEXCOORD1) : SV_Target
{
    float3 at = mul(toRoom, float4(local, 1)).xyz;
    float light = 0;
    [loop] for (int index = 0; index < lampCount; index++) // lamps
        light += Shine(lamps[index], at); // call of Shine
    [loop] for (uint bounce = 0; bounce < bounces; bounce++)
        light += sin(light); // sine
    float4 colour = albedo.Sample(smooth, uv); // albedo
    colour *= dirt.Sample(smooth, uv * 4); // dirt
    return colour * pow(light, sharpness) * exposure; // power
}
