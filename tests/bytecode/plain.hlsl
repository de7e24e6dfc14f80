cbuffer Growth : register(b0) { uint steps; };
RWStructuredBuffer<float> marks : register(u0);

float grow(float angle)
{
    for (uint step = 0; step < steps; step++)
        angle = sin(angle * 3);
    return angle;
}

[shader("compute")] [numthreads(32, 1, 1)]
void Plain(uint id : SV_DispatchThreadID)
{
    marks[id] = grow(id);
}
