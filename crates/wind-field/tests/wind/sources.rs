use wind_field::{MAX_SOURCES, Source, WindError};

use crate::*;

const CENTRE: DVec3 = DVec3::new(1e6, 50.0, -2e6);

/// What the sources add to the ambient wind at `offset` from the centre.
fn added(wind: &Wind, offset: DVec3) -> Vec3 {
    let mut ambient = Wind::default();
    ambient.advance(wind.time());
    wind.velocity(CENTRE + offset) - ambient.velocity(CENTRE + offset)
}

#[test]
fn downwash_blows_down_and_outward_and_follows_its_rotor() {
    let mut wind = Wind::default();
    let rotor = wind
        .add_source(Source::downwash(CENTRE, 10.0, 12.0))
        .unwrap();
    wind.advance(seconds(1.0));
    assert_near(added(&wind, DVec3::ZERO), Vec3::NEG_Y * 12.0, 1e-4);
    assert_near(
        added(&wind, DVec3::X * 4.472),
        Vec3::new(12.0, -7.68, -3.0),
        0.01,
    );
    assert_eq!(added(&wind, DVec3::X * 10.01), Vec3::ZERO);

    let moved = Source::downwash(CENTRE + DVec3::Z * 50.0, 10.0, 12.0);
    wind.set_source(rotor, moved).unwrap();
    wind.advance(FRAME);
    assert_near(added(&wind, DVec3::Z * 50.0), Vec3::NEG_Y * 12.0, 1e-4);

    wind.remove_source(rotor);
    assert_eq!(wind.set_source(rotor, moved), Err(WindError::SourceEnded));
    wind.advance(seconds(0.125));
    assert_near(added(&wind, DVec3::Z * 50.0), Vec3::NEG_Y * 6.0, 1e-3);
    wind.advance(seconds(0.125));
    assert_eq!(added(&wind, DVec3::Z * 50.0), Vec3::ZERO);
}

#[test]
fn a_blast_reaches_near_things_first_and_then_ends() {
    let mut wind = Wind::default();
    wind.add_source(Source::blast(CENTRE, 20.0, 30.0)).unwrap();
    wind.advance(seconds(0.1));
    assert!(added(&wind, DVec3::Z * 3.0).z > 25.0);
    assert_eq!(added(&wind, DVec3::Z * 10.0), Vec3::ZERO);
    wind.advance(seconds(0.3));
    assert!(added(&wind, DVec3::Z * 10.0).z > 15.0);
    wind.advance(seconds(0.61));
    assert_eq!(added(&wind, DVec3::Z * 10.0), Vec3::ZERO);
}

#[test]
fn a_full_wind_refuses_sources_until_some_end() {
    let (mut wind, blast) = (Wind::default(), Source::blast(CENTRE, 5.0, 5.0));
    for _ in 0..MAX_SOURCES {
        wind.add_source(blast).unwrap();
    }
    assert_eq!(wind.add_source(blast), Err(WindError::TooManySources));
    wind.advance(seconds(1.0));
    assert!(wind.add_source(blast).is_ok());
}
