// Without reflection, only its uses tell what a word of the constants is.
cbuffer Counts : register(b0) { uint few; uint many; uint copied; float limit; };
RWByteAddressBuffer results : register(u0);

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    uint chosen = float(id) < limit ? few : many;
    results.Store2(8 * id, uint2(chosen * 3, copied));
}
