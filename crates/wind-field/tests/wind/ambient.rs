use std::f32::consts::{FRAC_PI_2, PI};

use wind_field::WindSettings;

use crate::*;

fn blowing(direction: f32, speed: f32) -> WindSettings {
    WindSettings {
        direction,
        speed,
        ..WindSettings::default()
    }
}

/// The mean difference in speed between `before` and `after` a distance `shift` further on.
fn mismatch(before: &Wind, after: &Wind, shift: DVec3) -> f32 {
    let speed = |wind: &Wind, at| wind.velocity(at).length();
    let points = scatter(DVec3::ZERO, 300.0, 1000).into_iter();
    let differences = points.map(|at| (speed(before, at) - speed(after, at + shift)).abs());
    differences.sum::<f32>() / 1000.0
}

#[test]
fn the_mean_is_as_set_with_real_fronts_and_lulls() {
    let mut wind = Wind::new(blowing(FRAC_PI_2, 4.0)).unwrap();
    let points = scatter(DVec3::ZERO, 500.0, 4000);
    for _ in 0..20 {
        wind.advance(seconds(3.3));
        let mut velocities: Vec<Vec3> = points.iter().map(|&at| wind.velocity(at)).collect();
        let mean = velocities.iter().sum::<Vec3>() / 4000.0;
        assert_near(mean, Vec3::Z * 4.0, 0.15);
        velocities.sort_by(|a, b| a.z.total_cmp(&b.z));
        assert!(velocities[0].z > 0.0 && velocities[400].z < 1.8 && velocities[3600].z > 6.0);
    }
}

#[test]
fn fronts_are_five_to_twenty_metres_apart() {
    let mut wind = Wind::default();
    for _ in 0..20 {
        wind.advance(seconds(2.9));
        let (mut fronts, mut in_front) = (0, false);
        for step in 0..8000 {
            let speed = wind.velocity(DVec3::X * f64::from(step) / 4.0).x;
            fronts += u32::from(!in_front && speed > 4.5);
            in_front = speed > if in_front { 3.5 } else { 4.5 };
        }
        assert!((100..=400).contains(&fronts), "{fronts} in 2 km");
    }
}

#[test]
fn fronts_lie_across_the_wind_and_travel_with_it_even_after_a_turn() {
    let mut wind = Wind::default();
    for (direction, along) in [(0.0, DVec3::X), (FRAC_PI_2, DVec3::Z), (PI, DVec3::NEG_X)] {
        wind.set_settings(blowing(direction, 4.0)).unwrap();
        wind.advance(seconds(4.0));
        let across = along.cross(DVec3::Y);
        let [through, beside] = [along, across].map(|shift| mismatch(&wind, &wind, shift));
        assert!(through > 1.8 * beside, "{through} against {beside}");
        let before = wind.clone();
        wind.advance(seconds(0.5));
        let followed = mismatch(&before, &wind, along * 2.5);
        assert!(followed * 3.0 < mismatch(&before, &wind, DVec3::ZERO));
    }
}

#[test]
fn no_change_of_settings_makes_the_field_jump_or_race() {
    let rough = WindSettings {
        seed: 9,
        front_spacing: 10.0,
        gustiness: 1.0,
        ..WindSettings::default()
    };
    let changes = [
        blowing(2.0, 4.0),
        blowing(-1.1, 4.0),
        blowing(0.0, 0.0),
        rough,
    ];
    for centre in [DVec3::ZERO, DVec3::new(3e6, 0.0, -8e6)] {
        let points = scatter(centre, 400.0, 200);
        let mut wind = Wind::default();
        wind.advance(seconds(3600.0));
        let usual = largest_change(&mut wind, &points, 600);
        for settings in changes {
            wind.set_settings(settings).unwrap();
            let largest = largest_change(&mut wind, &points, 300);
            assert!(largest < 2.0 * usual, "{largest} against {usual}");
        }
        // A slider that is being dragged.
        for frame in 0..600 {
            wind.set_settings(blowing(frame as f32 / 60.0, 4.0))
                .unwrap();
            let largest = largest_change(&mut wind, &points, 1);
            assert!(largest < 2.5 * usual, "{largest} against {usual}");
        }
    }
}

#[test]
fn after_seven_days_and_far_away_the_wind_is_as_smooth_as_at_first() {
    // Second differences over a millisecond and a millimetre show any loss of precision.
    let roughness = |wind: &mut Wind, centre| {
        let points = scatter(centre, 50.0, 300);
        let [a, b, c] = [0.0, 1e-3, 2e-3].map(|shift| {
            wind.advance(seconds(1e-3));
            Vec::from_iter(points.iter().map(|at| wind.velocity(at + shift)))
        });
        assert_ne!(a, b);
        (0..300)
            .map(|i| (a[i] - 2.0 * b[i] + c[i]).length())
            .sum::<f32>()
    };
    let mut wind = Wind::default();
    let first = roughness(&mut wind, DVec3::ZERO);
    for _ in 0..7 {
        wind.advance(Duration::from_hours(24));
    }
    let last = roughness(&mut wind, DVec3::splat(1e7));
    assert!(last < 3.0 * first && last < 300.0 * 1e-4, "{last}, {first}");
}

#[test]
fn the_previous_frame_is_what_was_sampled_then() {
    let (mut wind, at) = (Wind::default(), DVec3::new(3.0, 0.0, 4.0));
    let before = wind.velocity(at);
    wind.advance(FRAME);
    assert_eq!(wind.velocity_previous(at), before);
    assert_ne!(wind.velocity(at), before);
    wind.advance(Duration::ZERO);
    assert_eq!(wind.velocity_previous(at), wind.velocity(at));
}

#[test]
fn the_seed_alone_picks_the_pattern() {
    let seeded = |seed| {
        let settings = WindSettings {
            seed,
            ..WindSettings::default()
        };
        Wind::new(settings).unwrap()
    };
    assert_eq!(mismatch(&seeded(1), &seeded(1), DVec3::ZERO), 0.0);
    assert!(mismatch(&seeded(1), &seeded(2), DVec3::ZERO) > 1.5);
}

#[test]
fn a_batch_equals_single_samples() {
    let wind = Wind::default();
    for count in [0, 1, 100, 20_001] {
        let points = scatter(DVec3::ZERO, 100.0, count);
        let mut batch = vec![Vec3::NAN; count];
        wind.velocities(&points, &mut batch).unwrap();
        assert!(points.iter().map(|&at| wind.velocity(at)).eq(batch));
    }
}
