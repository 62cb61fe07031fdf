//! Rates, times and counts, the controls, and the latest message.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align2, Color32, RichText, Ui, pos2, vec2};
use frame_clock::{Frame, FrameClock, Snapshot, Summary};

use super::controls::{Desk, FILE_HELP, HELP};
use crate::platform::HAS_FILES;
use crate::render::Stats;
use crate::render::timings::FrameTimes;

const PLOTTED_FRAMES: usize = 120;
const MESSAGE_LIFE: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Hud {
    intervals_ms: VecDeque<f32>,
    passes: Vec<String>,
}

impl Hud {
    pub fn record_frame(&mut self, frame: &Frame) {
        self.intervals_ms.truncate(PLOTTED_FRAMES - 1);
        self.intervals_ms
            .push_front(frame.interval.as_secs_f32() * 1e3);
    }

    pub fn record_gpu(&mut self, clock: &mut FrameClock, times: FrameTimes) {
        clock.record_gpu(times.total);
        for (pass, ms) in &times.passes {
            clock.record(pass, *ms);
        }
        self.passes = times.passes.into_iter().map(|(pass, _)| pass).collect();
    }

    pub fn show(&self, context: &egui::Context, clock: &FrameClock, stats: &Stats, desk: &Desk) {
        plate(context, "figures", Align2::LEFT_TOP, |ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::monospace(10.0));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 0.0;
            if let Some(snapshot) = clock.snapshot() {
                self.times(ui, snapshot);
                ui.add_space(6.0);
            }
            counts(ui, stats);
        });
        plate(context, "help", Align2::CENTER_BOTTOM, |ui| {
            ui.set_width((context.content_rect().width() - 40.0).clamp(1.0, 900.0));
            ui.vertical_centered(|ui| {
                if let Some((message, _)) = desk
                    .message
                    .as_ref()
                    .filter(|(_, since)| since.elapsed() < MESSAGE_LIFE)
                {
                    ui.label(RichText::new(message).color(Color32::GOLD));
                }
                ui.label([HELP, if HAS_FILES { FILE_HELP } else { "" }].concat());
            });
        });
    }

    fn times(&self, ui: &mut Ui, snapshot: &Snapshot) {
        let rate = |rate: Option<f64>| rate.map_or("?".into(), |rate| format!("{rate:.0}"));
        let (aim, refresh) = (rate(snapshot.effective_rate), rate(snapshot.refresh_rate));
        ui.label(format!(
            "{:.1} fps, aim {aim}, display {refresh}",
            snapshot.current_rate
        ));
        ui.label(format!(
            "p99 {:.1} ms, {} late",
            snapshot.interval_ms.p99, snapshot.late_frames
        ));
        self.plot(
            ui,
            snapshot.budget_ms.unwrap_or(snapshot.interval_ms.p50) as f32,
        );
        let mut row = |name: &str, ms: Option<Summary>| {
            ms.map(|ms| ui.label(format!("{name:<17}{:>8.2} ms", ms.mean)))
        };
        row("CPU", snapshot.cpu_ms);
        row("GPU", snapshot.gpu_ms);
        for pass in &self.passes {
            row(&format!(" {pass}"), snapshot.counter(pass));
        }
    }

    /// A bar for each frame, newest at the right, and a line at the budget.
    fn plot(&self, ui: &mut Ui, budget_ms: f32) {
        let (response, painter) = ui.allocate_painter(vec2(170.0, 34.0), egui::Sense::hover());
        let area = response.rect.shrink2(vec2(0.0, 4.0));
        let top = self
            .intervals_ms
            .iter()
            .copied()
            .fold(2.0 * budget_ms, f32::max);
        let y = |ms: f32| area.bottom() - area.height() * ms / top;
        let width = area.width() / PLOTTED_FRAMES as f32;
        for (age, &ms) in self.intervals_ms.iter().enumerate() {
            let x = area.right() - width * (age as f32 + 0.5);
            let color = if ms > budget_ms + 1.0 {
                Color32::ORANGE
            } else {
                Color32::LIGHT_GREEN
            };
            painter.line_segment([pos2(x, area.bottom()), pos2(x, y(ms))], (width, color));
        }
        painter.hline(area.x_range(), y(budget_ms), (1.0, Color32::WHITE));
    }
}

fn counts(ui: &mut Ui, stats: &Stats) {
    let grass = &stats.grass;
    ui.label(format!(
        "blades {:>8} of {}",
        grass.total.blades, grass.total.candidates
    ));
    ui.label(format!(
        "tiles  {:>8} of {}",
        grass.total.tiles, grass.tiles_considered
    ));
    ui.label(format!(
        "props  {:>8} of {}",
        stats.props, stats.props_considered
    ));
    ui.label(format!(
        "grass  {:>8} triangles, {} MB",
        grass.total.triangles,
        grass.gpu_bytes >> 20
    ));
    ui.label(format!("{:?} culling, {:?}", stats.tier, stats.raster));
    if grass.overflow > 0 {
        ui.colored_label(
            Color32::ORANGE,
            format!("{} blades over budget", grass.overflow),
        );
    }
}

fn plate(
    context: &egui::Context,
    name: &'static str,
    corner: Align2,
    contents: impl FnOnce(&mut Ui),
) {
    let area = egui::Area::new(egui::Id::unique(name)).anchor(corner, corner.to_sign() * -8.0);
    area.interactable(false).show(context, |ui| {
        egui::Frame::window(ui.style()).show(ui, contents)
    });
}
