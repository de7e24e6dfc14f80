RWStructuredBuffer<float> values : register(u0);
[numthreads(64, 1, 1)] void fill() { values[0] = 1; }
