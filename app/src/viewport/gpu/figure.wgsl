// Skinned meshes. Their winding is the file's, so both sides are drawn.

struct Flesh {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) color: vec4f,
}

@vertex
fn vs_figure(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) color: vec4f) -> Flesh {
    // A ghost that coincides with its body loses the depth test, and shows only where it differs.
    let pushed = position + sight_line(position) * select(0.0, 0.5, color.a < 1.0);
    return Flesh(to_clip(pushed), position, normal / max(length(normal), 1e-12), color);
}

@fragment
fn fs_figure(in: Flesh) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let facing = -dot(normal, sight_line(in.position));
    let color = shaded(mix(in.color.rgb, vec3f(1.0), 0.15), normal * select(1.0, -1.0, facing < -0.3), in.position, in.pixel.xy);
    let alpha = select(1.0, in.color.a * mix(1.2, 0.5, abs(facing)), in.color.a < 1.0);
    return vec4f(color, alpha);
}
