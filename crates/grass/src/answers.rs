//! The three questions that grass asks its host in WGSL.

/// The bind group index to write the ground's WGSL for.
pub const GROUND_GROUP: u32 = 1;
/// The bind group index to write the wind's WGSL for.
pub const WIND_GROUP: u32 = 2;
/// The bind group index to write the occlusion's WGSL for.
pub const OCCLUSION_GROUP: u32 = 3;

/// WGSL functions, and the layout of the bind group that they read, visible to compute.
///
/// Positions are metres from the render origin. Names that begin with `grass` or `gpu_scan`, in any
/// style of capitals, are taken. Give the other names in the text a prefix of your own.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The functions.
    pub wgsl: String,
    /// `None` if they have no bindings.
    pub layout: Option<wgpu::BindGroupLayout>,
}

impl Answer {
    /// An answer with bindings.
    pub fn new(wgsl: impl Into<String>, layout: &wgpu::BindGroupLayout) -> Self {
        Self {
            wgsl: wgsl.into(),
            layout: Some(layout.clone()),
        }
    }

    /// An answer that is only arithmetic.
    pub fn unbound(wgsl: impl Into<String>) -> Self {
        Self {
            wgsl: wgsl.into(),
            layout: None,
        }
    }
}

pub(crate) fn layout_of(answer: &Option<Answer>) -> Option<&wgpu::BindGroupLayout> {
    answer.as_ref()?.layout.as_ref()
}

/// What the host answers. The default is flat ground at a height of 0, a breeze, and nothing hidden.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// For [`GROUND_GROUP`], with at most one storage buffer:
    ///
    /// ```wgsl
    /// fn ground_height(xz: vec2f) -> f32
    /// fn ground_normal(xz: vec2f) -> vec3f
    /// fn ground_presence(xz: vec2f) -> f32 // 0 in a hole, 1 on ground
    /// // A rectangle's lowest and highest point, or wider. The wrong way round if it has no ground.
    /// fn ground_bounds(low: vec2f, high: vec2f) -> vec2f
    /// ```
    pub ground: Option<Answer>,
    /// For [`WIND_GROUP`], with at most one storage buffer, in metres a second:
    ///
    /// ```wgsl
    /// fn wind_velocity(position: vec3f) -> vec3f
    /// fn wind_velocity_previous(position: vec3f) -> vec3f // one frame ago
    /// ```
    pub wind: Option<Answer>,
    /// For [`OCCLUSION_GROUP`], with at most two storage buffers:
    ///
    /// ```wgsl
    /// fn occlusion_hides_box(low: vec3f, high: vec3f) -> bool // only when certain
    /// ```
    ///
    /// An answer with a layout applies to the cameras that bring its bind group. One without
    /// applies to every camera that has no `detail` camera.
    pub occlusion: Option<Answer>,
}
