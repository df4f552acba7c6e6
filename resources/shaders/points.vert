uniform float size;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;

flat out vec4 tint;

void main() {
    tint = colour;
    gl_PointSize = (size + 2.0) * pixelRatio;
    gl_ClipDistance[0] = cut - position.y;
    gl_Position = toClip(position);
}
