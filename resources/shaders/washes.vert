layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;

flat out vec4 tint;

void main() {
    tint = vec4(colour.rgb, 1.0) * colour.a * opacity;
    gl_ClipDistance[0] = cut - position.y;
    gl_Position = toClip(position);
}
