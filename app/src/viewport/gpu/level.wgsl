// The level: flat shading, outlined creases, and on floors the grid and the bodies' shadows.

const GROUND_COLOR = vec3f(0.27, 0.29, 0.33);

struct Surface {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    // For each edge of the triangle: rises from 0 at it if it is outlined, and otherwise stays 0.
    @location(1) edges: vec3f,
    @location(2) @interpolate(flat) normal: vec3f,
    // Alpha is the most that fog may hide.
    @location(3) color: vec4f,
}

@vertex
fn vs_level(
    @builtin(vertex_index) index: u32,
    @location(0) offset: vec3f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
) -> Surface {
    let position = offset + view.level_center;
    let edges = vec3f(vec3u(index % 3u) == vec3u(0u, 1u, 2u)) * normal.w;
    // Higher floors are a little lighter, which tells storeys apart from above.
    let tone = 1.0 + 0.3 * offset.z / max(view.level_height, 600.0);
    return Surface(to_clip(position), position, edges, normalize(normal.xyz), vec4f(color.rgb * tone, 0.85));
}

@vertex
fn vs_ground(@builtin(vertex_index) index: u32) -> Surface {
    let position = vec3f(quad_corner(index) * 6.0 * fog_length(), view.ground);
    return Surface(to_clip(position), position, vec3f(0.0), vec3f(0.0, 0.0, 1.0), vec4f(GROUND_COLOR, 1.0));
}

// Coverage by lines `spacing` apart, which fade out before they crowd into moire.
fn grid(place: vec2f, per_pixel: vec2f, spacing: f32, width: f32) -> f32 {
    let pixels = abs(fract(place / spacing + 0.5) - 0.5) * spacing / per_pixel;
    let apart = spacing / per_pixel / view.pixels_per_point;
    let lines = saturate(0.5 * width * view.pixels_per_point + 0.5 - pixels)
        * smoothstep(vec2f(3.0), vec2f(24.0), apart);
    return max(lines.x, lines.y);
}

// Coverage by the outlined edges. An edge with no slope has none, and tiny triangles fade theirs.
fn outline(edges: vec3f) -> f32 {
    let slope = sqrt(dpdx(edges) * dpdx(edges) + dpdy(edges) * dpdy(edges)) * view.pixels_per_point;
    let cover = saturate(1.2 - edges / max(slope, vec3f(1e-9)))
        * step(vec3f(1e-9), slope) * saturate(1.2 - 4.0 * slope);
    return max(cover.x, max(cover.y, cover.z));
}

fn shadow(position: vec3f) -> f32 {
    let place = (position.xy - view.focus.xy) / shadow_reach();
    let blob = textureSampleLevel(source, source_sampler, place * vec2f(0.5, -0.5) + 0.5, 0.0).rg;
    // How far the feet that cast it are above this surface.
    let drop = blob.y / max(blob.x, 1e-4) * 100.0 + view.focus.z - position.z;
    let near = smoothstep(-70.0, -25.0, drop) * (1.0 - smoothstep(20.0, 320.0, drop));
    return min(blob.x, 1.0) * near * (1.0 - smoothstep(0.8, 1.0, max(abs(place.x), abs(place.y))));
}

@fragment
fn fs_level(in: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let normal = select(-in.normal, in.normal, front);
    let upward = smoothstep(0.45, 0.7, normal.z);
    let ambient = mix(vec3f(0.16, 0.16, 0.17), vec3f(0.46, 0.49, 0.56), normal.z * 0.5 + 0.5);
    let key = vec3f(0.62, 0.59, 0.53) * pow(saturate(dot(normal, KEY_LIGHT) * 0.6 + 0.4), 2.0);
    // Light from the eye parts the walls that face away from the key.
    let fill = 0.26 * saturate(-dot(normal, view.forward)) * (1.0 - upward);
    let light = (ambient + key + fill) * mix(0.66, 1.0, upward) * (1.0 - 0.8 * upward * shadow(in.position));
    var color = in.color.rgb;

    let place = in.position.xy + view.grid_phase;
    let per_pixel = max(sqrt(dpdx(place) * dpdx(place) + dpdy(place) * dpdy(place)), vec2f(1e-4));
    let haze = fog(in.position);
    let lines = max(0.1 * grid(place, per_pixel, 100.0, 1.0), 0.2 * grid(place, per_pixel, 1000.0, 1.4));
    // Light lines on a dark floor, and dark lines on a light one.
    let ink = vec3f(step(color.g, 0.62));
    color = mix(color, ink, lines * upward * (1.0 - haze));
    color = mix(lit(color, light), vec3f(0.06, 0.065, 0.08), 0.45 * outline(in.edges));
    return vec4f(mix(color, backdrop(in.pixel.xy), haze * in.color.a) + dither(in.pixel.xy), 1.0);
}
