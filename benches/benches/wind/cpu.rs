use std::hint::black_box;
use std::time::Duration;

use benches::{Case, Suite};
use fastnoise_lite::{FastNoiseLite, NoiseType};
use glam::{DVec3, Vec3};
use wind_field::{MAX_SOURCES, Source, Wind};

use crate::{FRAME, gusting, places};

pub fn run(suite: &mut Suite) {
    let points = places(4096);
    for (name, rotors) in [("ambient", 0), ("4-sources", 4), ("32-sources", 32)] {
        suite.case(&format!("sample/{name}"), |case| {
            let wind = gusting(rotors);
            let mut sample = |variant, velocity: &dyn Fn(DVec3) -> Vec3| {
                let mean = points.iter().map(|&at| velocity(at)).sum::<Vec3>() / 4096.0;
                assert!(
                    (mean - wind.mean_velocity()).with_y(0.0).length() < 1.0,
                    "{mean}"
                );
                let mut next = points.iter().cycle();
                case.cpu(variant, || next.next().map(|&at| velocity(black_box(at))));
            };
            sample("wind-field", &|at| wind.velocity(at));
            if rotors == 0 {
                sample("scrolling-noise", &scrolling_noise(wind.mean_velocity()));
            }
        });
    }

    let sizes = [6, 12, 20].map(|power| (format!("2^{power}"), 1 << power));
    suite.sweep("batch", sizes, |case, count| {
        let (wind, points) = (gusting(0), places(count));
        let mut velocities = vec![Vec3::NAN; count];
        let row = case.cpu("wind-field", || wind.velocities(&points, &mut velocities));
        row.figure("ns_each", row.median_us * 1000.0 / count as f64);
        assert!(points.iter().map(|&at| wind.velocity(at)).eq(velocities));
    });

    // A minute is the most that one call takes step by step.
    let minute = Duration::from_secs(60);
    for (name, rotors, delta) in [
        ("frame", 0, FRAME),
        ("32-sources", 32, FRAME),
        ("minute", 0, minute),
    ] {
        suite.case(&format!("advance/{name}"), |case| {
            let mut wind = gusting(rotors);
            let before = wind.velocity(DVec3::ZERO);
            case.cpu("wind-field", || wind.advance(delta));
            assert!(wind.velocity(DVec3::ZERO).distance(before) > 0.0);
        });
    }

    suite.case("edit", edit);
}

/// Each change, made to a wind with one source's room to spare.
fn edit(case: &mut Case) {
    let mut wind = gusting(MAX_SOURCES - 1);
    let mut settings = wind.settings();
    case.cpu("Wind::new", || {
        Wind::new(black_box(settings)).expect("valid settings")
    });
    case.cpu("set_settings", || {
        settings.seed = settings.seed.wrapping_add(1);
        wind.set_settings(settings).expect("valid settings");
    });
    case.cpu("guide-and-arrive", || {
        let target = black_box(DVec3::X * 50.0);
        wind.guide(DVec3::ZERO, target).expect("a distant target");
        assert!(wind.track_player(target));
    });
    let rotor = Source::downwash(DVec3::ZERO, 15.0, 10.0);
    let id = wind.add_source(rotor).expect("room for the source");
    case.cpu("set_source", || {
        wind.set_source(id, black_box(rotor))
            .expect("a live source")
    });
}

/// The usual way to make wind, at its cheapest: value noise for the same three scales.
/// It has no vertical part and cannot turn.
fn scrolling_noise(mean: Vec3) -> impl Fn(DVec3) -> Vec3 {
    let mut noise = FastNoiseLite::new();
    noise.set_noise_type(Some(NoiseType::Value));
    noise.set_frequency(Some(1.0));
    let drift = mean.as_dvec3() * 3.0;
    move |position| {
        let at = position - drift;
        let [swell, front, eddy] = [(0.04, 0.04), (0.17, 0.06), (0.5, 0.5)]
            .map(|(along, across)| noise.get_noise_2d(at.x * along, at.z * across));
        mean * (1.0 + 0.3 * swell + 0.6 * front) + 0.1 * eddy * mean.cross(Vec3::Y)
    }
}
