struct Corner { float4 position : SV_Position; float2 uv : TEXCOORD0; float shade : SHADE; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float lift : LIFT; };
cbuffer View : register(b0) { float4x4 toClip; float detail; };
Texture2D relief : register(t0);
SamplerState smooth : register(s0);

Corner Vertex(float3 position : POSITION, float2 uv : TEXCOORD3)
{
    Corner corner = { mul(toClip, float4(position, 1)), uv, sqrt(position.y) };
    return corner;
}

Factors Patch(InputPatch<Corner, 3> corners)
{
    Factors factors = { detail, detail, detail, detail * corners[0].shade, corners[1].shade };
    return factors;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("Patch")]
Corner Hull(InputPatch<Corner, 3> corners, uint id : SV_OutputControlPointID)
{
    Corner corner = corners[id];
    corner.shade = sqrt(corner.shade);
    return corner;
}

[domain("tri")]
Corner Domain(Factors factors, float3 at : SV_DomainLocation, const OutputPatch<Corner, 3> corners)
{
    Corner corner = corners[0];
    corner.position = at.x * corners[0].position + at.y * corners[1].position + at.z * corners[2].position;
    corner.position.y += sqrt(factors.lift) * relief.SampleLevel(smooth, corner.uv, 0).x;
    return corner;
}

[maxvertexcount(3)]
void Geometry(triangle Corner corners[3], inout TriangleStream<Corner> stream)
{
    for (int index = 0; index < 3; index++)
    {
        Corner corner = corners[index];
        corner.shade = sqrt(corner.shade);
        stream.Append(corner);
    }
}

float4 Pixel(Corner corner) : SV_Target
{
    return relief.Sample(smooth, corner.uv) * sqrt(corner.shade);
}

float4 Stray(float4 position : SV_Position, float fog : FOG) : SV_Target
{
    return fog;
}

#if __SHADER_TARGET_MAJOR >= 6
float4 Blend(nointerpolation float shade : SHADE) : SV_Target
{
    return sin(GetAttributeAtVertex(shade, 2));
}

float4 Eye(float4 position : POSITION, uint view : SV_ViewID) : SV_Position
{
    return position + sin(view);
}

struct Payload { float size; };

[numthreads(1, 1, 1)]
void Task(uint id : SV_GroupID)
{
    Payload payload = { sqrt(detail * id) };
    DispatchMesh(2, 1, 1, payload);
}

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void Mesh(uint id : SV_GroupThreadID, in payload Payload payload, out vertices Corner corners[3],
          out indices uint3 triangles[1])
{
    SetMeshOutputCounts(3, 1);
    Corner corner = { float4(id, payload.size, 0, 1), id, id, sqrt(payload.size) };
    corners[id] = corner;
    triangles[0] = uint3(0, 1, 2);
}
#endif
