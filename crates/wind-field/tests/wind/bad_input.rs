use proptest::prelude::*;
use wind_field::{GustSettings, Source, WindError, WindSettings};

use crate::*;

/// Mostly plausible, sometimes anything at all.
fn number() -> impl Strategy<Value = f32> {
    prop_oneof![30 => 0.0..1.0_f32, 2 => Just(0.0), 1 => prop::num::f32::ANY]
}

proptest! {
    #[test]
    fn no_input_poisons_the_field(
        n in prop::array::uniform20(number()),
        at in prop::array::uniform3(prop::num::f64::ANY),
        delta in prop_oneof![0..3_000_000_000_u64, any::<u64>()],
    ) {
        let gust = GustSettings {
            speed: n[0] * 100.0, ramp: n[1], hold: n[2], decay: n[3], arrival_radius: n[4],
        };
        let settings = WindSettings {
            direction: n[5], speed: n[6] * 100.0, gustiness: n[7], front_spacing: n[8] * 100.0,
            turbulence: n[9], seed: 0, gust,
        };
        let place = Vec3::new(n[10], n[11], n[12]).as_dvec3() * 9.0;
        let source = Source {
            position: place, radius: n[13], flow: Vec3::splat(n[14]), outward: n[15], swirl: n[16],
            duration: Some(n[17]),
        };
        let mut wind = Wind::default();
        let _ = wind.set_settings(settings);
        let _ = wind.guide(DVec3::ZERO, place);
        let _ = wind.add_source(source);
        for delta in [FRAME, Duration::from_nanos(delta)] {
            wind.advance(delta);
            wind.track_player(Vec3::new(n[18], 0.0, n[19]).as_dvec3());
            for point in [at.into(), place, DVec3::ZERO] {
                prop_assert!(wind.velocity(point).length() < 5000.0);
            }
        }
    }
}

#[test]
fn errors_name_their_cause() {
    let mut wind = Wind::default();
    let mut settings = WindSettings::default();
    settings.gust.ramp = f32::NAN;
    let message = wind.set_settings(settings).unwrap_err().to_string();
    assert_eq!(
        message,
        "`gust.ramp` is NaN, but must be within 0.05..=60.0"
    );
    assert_eq!(wind.settings(), WindSettings::default());

    assert_eq!(
        wind.guide(DVec3::ZERO, DVec3::Y * 9.0),
        Err(WindError::AtTarget)
    );
    let error = wind.guide(DVec3::ZERO, DVec3::NAN).unwrap_err();
    assert!(matches!(
        error,
        WindError::OutOfRange {
            field: "target",
            ..
        }
    ));
    let error = wind
        .add_source(Source::blast(DVec3::ZERO, 0.0, 1.0))
        .unwrap_err();
    assert!(matches!(
        error,
        WindError::OutOfRange {
            field: "radius",
            ..
        }
    ));
    let error = wind.velocities(&[DVec3::ZERO], &mut []).unwrap_err();
    assert!(matches!(
        error,
        WindError::LengthMismatch { positions: 1, .. }
    ));
    assert_eq!(wind.velocity(DVec3::NAN), wind.mean_velocity());
}

#[cfg(feature = "serde")]
#[test]
fn saved_settings_may_be_partial_but_not_misspelt() {
    let settings: WindSettings = toml::from_str("speed = 7\r\n\r\n[gust]\r\nhold = 1").unwrap();
    assert_eq!((settings.speed, settings.gust.hold), (7.0, 1.0));
    assert_eq!(settings.gust.ramp, GustSettings::default().ramp);
    assert_eq!(
        toml::from_str(&toml::to_string(&settings).unwrap()),
        Ok(settings)
    );
    let error = toml::from_str::<WindSettings>("[gust]\nhodl = 1").unwrap_err();
    assert!(error.message().contains("unknown field `hodl`"));
}
