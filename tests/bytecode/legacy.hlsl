float4x4 toClip;
float4 haze;
sampler2D paint;

void Vertex(float4 position : POSITION, float2 uv : TEXCOORD0, out float4 clip : POSITION,
            out float4 shade : COLOR0, out float2 at : TEXCOORD0)
{
    clip = mul(position, toClip);
    shade = rsqrt(position.y);
    at = uv;
}

float4 Pixel(float2 at : TEXCOORD0, float4 shade : COLOR0) : COLOR
{
    return tex2D(paint, at) * shade + exp2(haze.x);
}
