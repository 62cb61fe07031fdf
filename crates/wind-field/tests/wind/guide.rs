use crate::*;

const NORTH: DVec3 = DVec3::new(0.0, 30.0, -100.0);

fn guided() -> Wind {
    let mut wind = Wind::default();
    wind.guide(DVec3::ZERO, NORTH).unwrap();
    wind
}

#[test]
fn a_gust_ramps_up_holds_for_three_seconds_and_decays() {
    let mut wind = guided();
    for (time, strength) in [
        (0.0, 0.0),
        (0.4, 0.5),
        (0.8, 1.0),
        (3.8, 1.0),
        (5.05, 0.5),
        (6.31, 0.0),
    ] {
        wind.advance(seconds(time) - wind.time());
        let expected = (Vec3::X * 4.0).lerp(Vec3::NEG_Z * 9.0, strength);
        assert!((wind.gust_strength() - strength).abs() < 1e-5);
        assert_near(wind.mean_velocity(), expected, 1e-4);
    }
    assert_eq!(wind.target(), Some(NORTH));
}

#[test]
fn moving_does_not_turn_a_gust() {
    let mut wind = guided();
    assert!(!wind.track_player(DVec3::new(500.0, 0.0, -300.0)));
    wind.advance(seconds(2.0));
    assert_near(wind.mean_velocity(), Vec3::NEG_Z * 9.0, 1e-4);
}

#[test]
fn a_second_call_never_snaps() {
    let points = scatter(DVec3::ZERO, 100.0, 100);
    for delay in [0.3, 2.0, 5.0] {
        let mut wind = guided();
        wind.advance(seconds(delay));
        wind.guide(DVec3::ZERO, -NORTH).unwrap();
        wind.advance(seconds(1e-4));
        assert!(change(&wind, &points) < 0.01);
        for _ in 0..120 {
            let before = wind.mean_velocity();
            wind.advance(FRAME);
            assert_near(wind.mean_velocity(), before, 0.6);
        }
        assert_near(wind.mean_velocity(), Vec3::Z * 9.0, 1e-4);
    }
}

#[test]
fn reaching_the_target_clears_it_and_the_gust_dies_away() {
    // On foot, far below the target; and too fast to be seen near it.
    for arrival in [DVec3::new(1.0, 0.0, -98.0), DVec3::new(0.0, 0.0, -140.0)] {
        let mut wind = guided();
        wind.advance(seconds(0.4));
        assert!(!wind.track_player(DVec3::NEG_Z * 90.0));
        assert!(wind.track_player(arrival) && !wind.track_player(arrival));
        assert_eq!(wind.target(), None);
        wind.advance(FRAME);
        assert!((0.49..0.5).contains(&wind.gust_strength()));
        wind.advance(seconds(2.5));
        assert_eq!(wind.gust_strength(), 0.0);
    }
}

#[test]
fn clearing_the_target_lets_the_gust_die_away_without_an_arrival() {
    let mut wind = guided();
    wind.advance(seconds(1.0));
    wind.clear_target();
    assert!(wind.target().is_none() && !wind.track_player(NORTH));
    wind.advance(seconds(1.25));
    assert!((wind.gust_strength() - 0.5).abs() < 1e-4);
}

#[test]
fn a_gust_plays_the_same_at_any_frame_rate() {
    let points = scatter(DVec3::ZERO, 100.0, 100);
    let mut winds = [(guided(), 30), (guided(), 144), (guided(), 6)];
    for sixth in 1..=60 {
        for (wind, rate) in &mut winds {
            for frame in (sixth - 1) * *rate / 6..sixth * *rate / 6 {
                wind.advance(Duration::from_secs(frame + 1) / *rate as u32 - wind.time());
            }
            if sixth == 13 {
                wind.guide(DVec3::ZERO, DVec3::NEG_X * 50.0).unwrap();
            }
        }
        for &at in &points {
            let [slow, fast, crawling] = winds.each_ref().map(|(wind, _)| wind.velocity(at));
            assert_eq!((slow, slow), (fast, crawling));
        }
    }
}
