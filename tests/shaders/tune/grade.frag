#version 450
// Grades a picture with a few rounds of colour arithmetic.
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform Settings { vec2 texelSize; vec3 tint; float strength; };
layout(location = 0) out vec4 colour;

vec3 soften(vec3 value, float amount)
{
	vec3 curved = value * value * (3.0 - 2.0 * value);
	vec3 turned = curved.gbr * 0.2 + curved * 0.7 + curved.brg * 0.1;
	float grey = dot(turned, vec3(0.25, 0.625, 0.125));
	return value + amount * (mix(turned, vec3(grey), 0.25) - value);
}

void main()
{
	vec2 place = gl_FragCoord.xy * texelSize;  // This must stay wide: it is an address.
	vec3 graded = texture(scene, place).rgb;
	float amount = 0.125 * strength;
	graded = soften(soften(graded, amount), amount);
	graded = soften(soften(graded * tint, amount), amount);
	graded = soften(soften(graded.gbr, amount), amount);
	colour = vec4(graded, 1.0);
}
