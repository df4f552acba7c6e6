// Core GL draws no wide lines, so each becomes a strip that faces the screen.
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

uniform float width;

in vec4 endColour[];
in float underCut[];
flat out vec4 tint;
out vec2 place;  // pixels along the line and across it

// Dividing by w here makes `place` run evenly across the screen.
void emit(vec4 end, float clearance, vec2 offset, vec2 where) {
    tint = endColour[0];
    place = where;
    gl_ClipDistance[0] = clearance / end.w;
    gl_Position = end / end.w + vec4(offset * 2.0 / screen, 0.0, 0.0);
    EmitVertex();
}

void main() {
    vec4 a = gl_in[0].gl_Position, b = gl_in[1].gl_Position;
    float aheadA = a.z + a.w, aheadB = b.z + b.w;
    if (aheadA <= 0.0 && aheadB <= 0.0) return;
    float crossing = aheadA / (aheadA - aheadB);
    vec2 kept = vec2(aheadA < 0.0 ? crossing : 0.0, aheadB < 0.0 ? crossing : 1.0);
    vec4 start = mix(a, b, kept.x), end = mix(a, b, kept.y);
    vec2 clearance = mix(vec2(underCut[0]), vec2(underCut[1]), kept);

    vec2 along = (end.xy / end.w - start.xy / start.w) * screen / 2.0;
    float span = max(length(along), 1e-6);
    float reach = width * pixelRatio / 2.0 + 0.5;
    vec2 across = vec2(-along.y, along.x) / span * reach;
    vec2 overlap = along / span * 0.2 * reach;  // closes the joints of a curve
    emit(start, clearance.x, -overlap + across, vec2(0.0, reach));
    emit(start, clearance.x, -overlap - across, vec2(0.0, -reach));
    emit(end, clearance.y, overlap + across, vec2(span, reach));
    emit(end, clearance.y, overlap - across, vec2(span, -reach));
}
