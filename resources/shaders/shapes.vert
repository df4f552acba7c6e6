layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 colour;
layout(location = 4) in vec3 scale;
layout(location = 5) in vec4 rotation;

out vec4 tint;

vec3 turned(vec3 v) {
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

void main() {
    vec3 facing = normalize(turned(normal * scale.yzx * scale.zxy));
    tint = vec4(colour.rgb * (lighting(facing) * 0.75 + 0.35), colour.a * opacity);
    gl_ClipDistance[0] = cut - position.y;  // whole shapes come and go
    gl_Position = toClip(turned(corner * scale) + position);
}
