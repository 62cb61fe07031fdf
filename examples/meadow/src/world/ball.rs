//! The player's ball. It rolls on the very triangles that are drawn, a patch of them at a time.

use glam::{DVec3, Quat, UVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use rapier3d::prelude::*;
use terrain_hzb::{GridRect, Revision};

use super::hills::WATER_LEVEL;
use super::land::Land;
use super::scatter::Props;

pub const RADIUS: f32 = 0.6;
/// Metres a second, each second, with a key held.
const ACCELERATION: f32 = 13.0;
/// The upward acceleration when wholly under water.
const BUOYANCY: f32 = 24.0;
/// Angular damping, each second.
const ROLLING_DRAG: f32 = 1.6;
/// The same, added at 1 m/s. It grows as the ball slows, so that it comes to rest.
const BRAKING: f32 = 200.0;
const PATCH_RADIUS_CELLS: u32 = 16;
const OBSTACLE_RADIUS: f32 = 40.0;
const TRUNK_RADIUS: f32 = 0.38;

pub struct Ball {
    physics: PhysicsWorld,
    body: RigidBodyHandle,
    /// Physics runs in f32 from here, where the ball started.
    home: DVec3,
    surroundings: Vec<ColliderHandle>,
    /// Where the ball was, and what the ground was, when the surroundings were gathered.
    gathered: Option<(Vec3, Revision)>,
    previous: Pose,
}

impl Ball {
    /// A ball at rest on the ground at `ground`, a world position.
    pub fn new(ground: DVec3) -> Self {
        let mut physics = PhysicsWorld::new();
        let body = RigidBodyBuilder::dynamic()
            .linear_damping(0.35)
            .can_sleep(false);
        let collider = ColliderBuilder::ball(RADIUS).friction(1.0).restitution(0.3);
        Self {
            body: physics.insert(body, collider).0,
            physics,
            home: ground + DVec3::Y * f64::from(RADIUS),
            surroundings: Vec::new(),
            gathered: None,
            previous: Pose::IDENTITY,
        }
    }

    /// One fixed step, pushed along `steering`, whose length is at most 1.
    pub fn step(&mut self, seconds: f32, steering: Vec2, land: &Land, props: &Props) {
        let (centre, _) = self.pose(1.0);
        if land
            .heights
            .height_range()
            .is_some_and(|(lowest, _)| centre.y < lowest - 30.0)
        {
            *self = Self::new(self.home - DVec3::Y * f64::from(RADIUS));
            return;
        }
        self.gather_surroundings(land, props);

        let body = &mut self.physics.bodies[self.body];
        self.previous = *body.position();
        // Sculpting can raise the ground clean over it.
        let buried = land
            .heights
            .height(centre.xz())
            .map_or(0.0, |ground| (ground - centre.y) as f32);
        if buried > 0.0 && body.linvel().length() < 5.0 {
            body.set_translation(body.translation() + Vec3::Y * (buried + RADIUS), true);
        }
        let mut acceleration = vec3(steering.x, 0.0, steering.y) * ACCELERATION;
        if land.is_under_water(centre.y as f32 - RADIUS) {
            let submerged = ((WATER_LEVEL - centre.y as f32) / RADIUS * 0.5 + 0.5).min(1.0);
            acceleration += (Vec3::Y * BUOYANCY - body.linvel() * 4.0) * submerged;
        }
        // Long grass stops a ball that nobody pushes, even on a slope.
        let braking = BRAKING / body.linvel().length_squared().max(1e-3);
        body.set_angular_damping(ROLLING_DRAG + if steering == Vec2::ZERO { braking } else { 0.0 });
        body.apply_impulse(acceleration * body.mass() * seconds, true);
        self.physics.integration_parameters.dt = seconds;
        self.physics.step();
    }

    /// Its centre in the world and its turn, `alpha` of the way through the last step.
    pub fn pose(&self, alpha: f32) -> (DVec3, Quat) {
        let now = self.physics.bodies[self.body].position();
        let offset = self.previous.translation.lerp(now.translation, alpha);
        (
            self.home + offset.as_dvec3(),
            self.previous.rotation.slerp(now.rotation, alpha),
        )
    }

    fn gather_surroundings(&mut self, land: &Land, props: &Props) {
        let here = self.physics.bodies[self.body].translation();
        let placement = land.heights.placement();
        let patch_radius = placement.cell_size.min_element() as f32 * PATCH_RADIUS_CELLS as f32;
        let still_good = |(at, revision): (Vec3, Revision)| {
            revision == land.heights.revision()
                && at.distance(here) < patch_radius.min(OBSTACLE_RADIUS) / 2.0
        };
        if self.gathered.is_some_and(still_good) {
            return;
        }
        self.gathered = Some((here, land.heights.revision()));

        let vertex = placement.to_grid(self.pose(1.0).0.xz()).as_uvec2();
        let first = vertex.saturating_sub(UVec2::splat(PATCH_RADIUS_CELLS));
        let rect = GridRect::new(first, UVec2::splat(2 * PATCH_RADIUS_CELLS + 1));
        let mesh = land
            .heights
            .mesh(rect.intersect(land.heights.vertices()), 1, self.home);
        // Off the map and over a hole there are no triangles, and the ball falls.
        let ground = mesh.ok().and_then(|mesh| {
            let triangles = mesh.indices.as_chunks().0.to_vec();
            ColliderBuilder::trimesh_with_flags(
                mesh.positions,
                triangles,
                TriMeshFlags::FIX_INTERNAL_EDGES,
            )
            .ok()
        });

        let map_centre = (land.centre - self.home).as_vec3();
        let obstacles = props.all.iter().filter_map(|prop| {
            let position = map_centre + prop.position;
            (position.distance(here) < OBSTACLE_RADIUS).then(|| {
                let shape = if prop.is_tree() {
                    ColliderBuilder::capsule_y(4.0 * prop.scale, TRUNK_RADIUS * prop.scale)
                } else {
                    let radius = 0.65 * prop.scale * prop.stretch.min(1.0);
                    ColliderBuilder::capsule_y(0.65 * prop.scale * prop.stretch - radius, radius)
                };
                shape.translation(position)
            })
        });
        for handle in self.surroundings.drain(..) {
            self.physics.remove_collider(handle);
        }
        let insert =
            |collider: ColliderBuilder| self.physics.insert_collider(collider.friction(1.0), None);
        self.surroundings = ground.into_iter().chain(obstacles).map(insert).collect();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use frame_clock::FrameClock;
    use glam::DVec2;
    use terrain_hzb::{Heightfield, Placement};

    use super::*;

    fn bumpy_land() -> Land {
        let size = UVec2::splat(257);
        let bumps = |at: UVec2| (at.x as f32 * 0.3).sin() * 0.5 + (at.y as f32 * 0.2).cos();
        let placement = Placement::centred(DVec3::ZERO, size, DVec2::ONE);
        Land::from_heights(Heightfield::from_fn(size, placement, bumps).unwrap())
    }

    fn path(land: &Land, frames_per_second: u32) -> Vec<DVec3> {
        let props = Props::default();
        let mut ball = Ball::new(land.standing_at(DVec2::ZERO));
        let mut clock = FrameClock::new(Default::default()).unwrap();
        let mut path = Vec::new();
        for tick in 0..=6 * frames_per_second {
            let frame = clock
                .tick(Duration::from_secs(tick.into()) / frames_per_second)
                .unwrap();
            for _ in 0..frame.steps {
                let steering = Vec2::from_angle(path.len() as f32 * 0.004);
                ball.step(frame.step.as_secs_f32(), steering, land, &props);
                path.push(ball.pose(1.0).0);
            }
        }
        path.truncate(350);
        path
    }

    #[test]
    fn the_path_is_the_same_at_30_60_and_144_frames_a_second() {
        let land = bumpy_land();
        let at_60 = path(&land, 60);
        assert_eq!(at_60.len(), 350);
        assert_eq!(path(&land, 30), at_60);
        assert_eq!(path(&land, 144), at_60);
    }

    #[test]
    fn it_stays_on_the_ground_from_patch_to_patch() {
        let land = bumpy_land();
        let path = path(&land, 60);
        assert!(path[349].xz().length() > f64::from(PATCH_RADIUS_CELLS));
        for centre in path {
            let clearance = centre.y - land.heights.height(centre.xz()).unwrap();
            assert!(
                (0.4..4.0).contains(&clearance),
                "{clearance} m up at {centre}"
            );
        }
    }
}
