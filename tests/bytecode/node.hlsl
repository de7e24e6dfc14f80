RWStructuredBuffer<uint> marks : register(u0);

[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void Mark()
{
    marks[0] = 1;
}
