//! The panel of settings.

use std::f32::consts::PI;

use clap::ValueEnum;
use egui::{Slider, Ui};
use glam::Vec3;
use grass::{Field, Preset, Shape, Species, Tier};

use super::brush::Tool;
use super::controls::Desk;
use crate::platform::HAS_FILES;
use crate::settings::{Culling, Settings};
use crate::world::World;
use crate::world::daylight::Weather;

pub fn show(
    context: &egui::Context,
    desk: &mut Desk,
    world: &mut World,
    field: &mut Field,
    occlusion_map: egui::TextureId,
) {
    let window = egui::Window::new("Meadow").anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0]);
    let height = context.content_rect().height() - 110.0;
    window
        .resizable(false)
        .default_width(325.0)
        .show(context, |ui| {
            egui::ScrollArea::vertical()
                .min_scrolled_height(height)
                .max_height(height)
                .show(ui, |ui| {
                    play(ui, desk, world);
                    choices(ui, &mut desk.settings);
                    brush(ui, desk);
                    ui.collapsing("Field", |ui| grass(ui, &mut desk.settings));
                    ui.collapsing("Species", |ui| species(ui, desk));
                    ui.collapsing("Wind", |ui| wind(ui, &mut desk.settings.wind));
                    ui.collapsing("Sun and air", |ui| weather(ui, &mut desk.settings.weather));
                    ui.collapsing("Method", |ui| method(ui, desk));
                    ui.collapsing("Debug views", |ui| {
                        debug_views(ui, desk, world, occlusion_map)
                    });
                    if HAS_FILES {
                        files(ui, desk, world, field);
                    }
                });
        });
}

/// A button for each value of a flag, under the flag's own names.
fn choice<T: ValueEnum + PartialEq>(ui: &mut Ui, label: &str, chosen: &mut T) {
    ui.horizontal_wrapped(|ui| {
        ui.weak(label);
        for value in T::value_variants() {
            let name = value.to_possible_value().unwrap_or_default();
            ui.selectable_value(chosen, value.clone(), name.get_name());
        }
    });
}

fn play(ui: &mut Ui, desk: &mut Desk, world: &mut World) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut world.is_rolling, true, "Follow");
        ui.selectable_value(&mut world.is_rolling, false, "Fly");
        ui.checkbox(&mut desk.is_paused, "Pause");
        ui.checkbox(&mut desk.is_slow, "Slow");
    });
    ui.horizontal(|ui| {
        let (landmarks, here) = (&world.land.landmarks, world.land.place_of(world.player()));
        let name = |index: usize| {
            format!(
                "{}, {:.0} m",
                landmarks[index].name,
                landmarks[index].place.distance(here)
            )
        };
        egui::ComboBox::from_id_salt("landmark").show_index(
            ui,
            &mut desk.landmark,
            landmarks.len(),
            name,
        );
        if ui.button("Call the wind").clicked() {
            desk.call_wind(world);
        }
    });
}

fn choices(ui: &mut Ui, settings: &mut Settings) {
    ui.horizontal_wrapped(|ui| {
        ui.weak("Preset");
        for preset in Preset::ALL {
            ui.selectable_value(&mut settings.grass, preset.settings(), preset.name());
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.weak("Quality");
        for tier in Tier::ALL {
            if ui
                .selectable_label(settings.quality == tier.quality(), tier.name())
                .clicked()
            {
                settings.set_quality(tier);
            }
        }
    });
}

fn brush(ui: &mut Ui, desk: &mut Desk) {
    choice(ui, "Brush", &mut desk.brush.tool);
    if desk.brush.tool != Tool::None {
        ui.add(slider(&mut desk.brush.radius, 0.5..=40.0, "radius, m").logarithmic(true));
        ui.weak("The left button paints and the right one looks.");
    }
    if desk.brush.tool == Tool::Plant {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut desk.brush.species, None, "mix");
            for (index, plant) in desk.settings.grass.species.iter().enumerate() {
                ui.selectable_value(
                    &mut desk.brush.species,
                    Some(index as u8),
                    species_name(index, plant),
                );
            }
        });
    }
}

fn grass(ui: &mut Ui, settings: &mut Settings) {
    let field = &mut settings.grass;
    ui.add(slider(&mut field.density, 10.0..=4000.0, "plants/m²").logarithmic(true));
    ui.add(slider(&mut settings.quality.range, 10.0..=1000.0, "range, m").logarithmic(true));
    ui.add(slider(&mut field.dryness, 0.0..=1.0, "dryness"));
    ui.add(slider(&mut field.variation, 0.0..=1.0, "variation"));
    ui.add(slider(&mut field.sheen, 0.0..=1.0, "gust sheen"));
    ui.add(slider(&mut field.roughness, 0.2..=1.0, "roughness"));
    ui.add(slider(&mut field.translucency, 0.0..=1.0, "translucency"));
    ui.add(slider(&mut field.clumps.size, 0.05..=5.0, "clumps, m").logarithmic(true));
    ui.add(slider(
        &mut field.clumps.likeness,
        0.0..=1.0,
        "clump likeness",
    ));
    ui.add(slider(&mut field.trampling.recovery, 0.5..=120.0, "recovery, s").logarithmic(true));
}

fn species_name(index: usize, plant: &Species) -> String {
    let shape = match plant.shape {
        Shape::Blade => "blade",
        Shape::Tuft => "tuft",
        Shape::Flower(_) => "flower",
        Shape::SeedHead(_) => "seed head",
    };
    format!("{} {shape}", index + 1)
}

fn species(ui: &mut Ui, desk: &mut Desk) {
    let all = &mut desk.settings.grass.species;
    desk.species = desk.species.min(all.len() - 1);
    let name = |index| species_name(index, &all[index]);
    egui::ComboBox::from_id_salt("species").show_index(ui, &mut desk.species, all.len(), name);
    let plant = &mut all[desk.species];
    ui.add(slider(&mut plant.weight, 0.001..=1000.0, "weight").logarithmic(true));
    ui.add(slider(&mut plant.patchiness, 0.0..=1.0, "patchiness"));
    let [shortest, longest] = &mut plant.height;
    ui.add(slider(longest, 0.02..=3.0, "longest, m"));
    ui.add(slider(shortest, 0.01..=3.0, "shortest, m"));
    *shortest = shortest.min(*longest);
    ui.add(slider(&mut plant.width, 0.001..=0.2, "width, m").logarithmic(true));
    ui.add(slider(&mut plant.lean, 0.0..=1.2, "lean"));
    ui.add(slider(&mut plant.curl, 0.0..=2.0, "curl"));
    ui.add(slider(&mut plant.stiffness, 0.0..=1.0, "stiffness"));
    let mut palettes = vec![("lush", &mut plant.lush), ("dry", &mut plant.dry)];
    if let Shape::Flower(head) | Shape::SeedHead(head) = &mut plant.shape {
        palettes.push(("head", &mut head.colours));
    }
    for (name, palette) in palettes {
        ui.horizontal(|ui| {
            color(ui, &mut palette.root);
            color(ui, &mut palette.tip);
            ui.label(format!("{name}, root and tip"));
        });
    }
}

fn color(ui: &mut Ui, color: &mut Vec3) {
    let mut edited = color.to_array();
    if ui.color_edit_button_rgb(&mut edited).changed() {
        *color = Vec3::from(edited).clamp(Vec3::ZERO, Vec3::ONE);
    }
}

fn wind(ui: &mut Ui, wind: &mut wind_field::WindSettings) {
    ui.add(slider(&mut wind.speed, 0.0..=20.0, "speed, m/s"));
    ui.add(slider(&mut wind.direction, -PI..=PI, "direction, rad"));
    ui.add(slider(&mut wind.gustiness, 0.0..=1.0, "gustiness"));
    ui.add(slider(
        &mut wind.front_spacing,
        2.0..=80.0,
        "fronts, m apart",
    ));
    ui.add(slider(&mut wind.turbulence, 0.0..=1.0, "turbulence"));
}

fn weather(ui: &mut Ui, weather: &mut Weather) {
    ui.add(slider(&mut weather.sun_azimuth, -180.0..=180.0, "azimuth"));
    ui.add(slider(
        &mut weather.sun_elevation,
        -12.0..=90.0,
        "elevation",
    ));
    ui.add(slider(&mut weather.cloud_cover, 0.0..=1.0, "clouds"));
    ui.add(
        slider(
            &mut weather.visibility,
            Weather::VISIBILITY,
            "visibility, m",
        )
        .logarithmic(true),
    );
}

fn method(ui: &mut Ui, desk: &mut Desk) {
    let settings = &mut desk.settings;
    choice(ui, "Compaction", &mut settings.compaction);
    choice(ui, "Rasteriser", &mut settings.raster);
    choice(ui, "Culling", &mut settings.culling);
    ui.horizontal_wrapped(|ui| {
        ui.weak("Frame rate");
        for rate in [30.0, 60.0, 120.0, 144.0] {
            ui.selectable_value(&mut settings.target_rate, Some(rate), rate.to_string());
        }
        ui.selectable_value(&mut settings.target_rate, None, "display's");
    });
    ui.add(slider(&mut desk.resolution, 0.25..=1.0, "resolution"));
}

fn debug_views(ui: &mut Ui, desk: &mut Desk, world: &mut World, occlusion_map: egui::TextureId) {
    let inspection = &mut desk.inspection;
    ui.checkbox(&mut inspection.shows_rings, "Rings");
    ui.checkbox(&mut inspection.shows_tiles, "Tile bounds");
    let mut is_frozen = world.frozen_camera.is_some();
    if ui.checkbox(&mut is_frozen, "Freeze culling").changed() {
        world.frozen_camera = is_frozen.then_some(world.camera);
    }
    if ui
        .checkbox(&mut inspection.maps_occlusion, "Depth pyramid")
        .changed()
        && inspection.maps_occlusion
    {
        desk.settings.culling = Culling::Depth;
    }
    if inspection.maps_occlusion {
        ui.image((
            occlusion_map,
            egui::vec2(240.0, 240.0 / world.camera.aspect),
        ));
    }
}

fn files(ui: &mut Ui, desk: &mut Desk, world: &mut World, field: &mut Field) {
    ui.horizontal(|ui| {
        if ui.button("Save").clicked() {
            desk.save(world, field);
        }
        if ui.button("Load").clicked() {
            desk.load(world, field);
        }
        ui.label(desk.file.display().to_string());
    });
}

/// A loaded value beyond the slider's ends stays as it is until it is edited.
fn slider<'a>(value: &'a mut f32, range: std::ops::RangeInclusive<f32>, label: &str) -> Slider<'a> {
    Slider::new(value, range)
        .text(label)
        .clamping(egui::SliderClamping::Edits)
}
