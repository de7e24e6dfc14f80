// Grades a picture with a few rounds of colour arithmetic.
Texture2D scene;
SamplerState smooth;
cbuffer Settings { float2 texelSize; float3 tint; float strength; };

float3 soften(float3 value, float amount)
{
    float3 curved = value * value * (3.0 - 2.0 * value);
    float3 turned = curved.gbr * 0.2 + curved * 0.7 + curved.brg * 0.1;
    float grey = dot(turned, float3(0.25, 0.625, 0.125));
    return value + amount * (lerp(turned, grey.xxx, 0.25) - value);
}

float4 main(float4 position : SV_Position) : SV_Target
{
    float2 place = position.xy * texelSize;  // This must stay wide: it is an address.
    float3 graded = scene.Sample(smooth, place).rgb;
    float amount = 0.125 * strength;
    graded = soften(soften(graded, amount), amount);
    graded = soften(soften(graded * tint, amount), amount);
    graded = soften(soften(graded.gbr, amount), amount);
    return float4(graded, 1.0);
}
