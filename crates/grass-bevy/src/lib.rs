#![doc = include_str!("../README.md")]

mod components;
mod render;

use bevy::prelude::*;
use bevy::render::RenderApp;
pub use components::{GrassField, TrailFocus, Trampler, Turf, Wind, ground_mesh};
pub use grass::{self, Preset, Tier};
pub use terrain_hzb::{self, Heightfield, Placement};
pub use wind_field;

/// Grows and draws every [`GrassField`], and moves the [`Wind`] on. Add it after `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct GrassPlugin;

impl Plugin for GrassPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Wind>()
            .add_systems(PreUpdate, advance_wind);
    }

    fn finish(&self, app: &mut App) {
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render::install(render_app);
        }
    }
}

fn advance_wind(mut wind: ResMut<Wind>, time: Res<Time>) {
    wind.advance(time.delta());
}
