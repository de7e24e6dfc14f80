GlobalRootSignature shared_layout = { "SRV(t0), DescriptorTable(UAV(u0))" };
RaytracingAccelerationStructure world : register(t0);
RWTexture2D<float4> picture : register(u0);
cbuffer Surface : register(b0, space1) { float4 tint; };
struct Light { float4 colour; };

[shader("raygeneration")]
void Cast()
{
    RayDesc ray = { float3(DispatchRaysIndex().xy, 0), 0, float3(0, 0, 1), 100 };
    Light light = (Light)0;
    TraceRay(world, 0, 0xff, 0, 0, 0, ray, light);
    picture[DispatchRaysIndex().xy] = sqrt(light.colour);
}

[shader("closesthit")]
void Hit(inout Light light, BuiltInTriangleIntersectionAttributes at)
{
    light.colour = tint * sqrt(at.barycentrics.x);
}

[shader("miss")]
void Sky(inout Light light)
{
    light.colour = sqrt(WorldRayDirection().y);
}
