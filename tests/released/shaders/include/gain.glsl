float gain(float x) { return x * GAIN; }
