float Falloff(float distance)
{
    return exp2(-distance); // exponent
}
