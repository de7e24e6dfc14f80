void mainImage(out vec4 colour, vec2 at) { colour = texture(iChannel0, at.xyx); }
