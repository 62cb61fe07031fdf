use std::collections::VecDeque;
use std::time::Duration;

use frame_clock::{Tuner, TunerSettings};

use crate::traces::*;

fn tuner(choices: usize) -> Tuner<usize> {
    Tuner::new(0..choices, TunerSettings::default()).unwrap()
}

/// The choice of each frame, when `cost(frame, choice)` in ms is reported `lag` frames late.
fn run(
    tuner: &mut Tuner<usize>,
    frames: u64,
    lag: usize,
    mut cost: impl FnMut(u64, usize) -> f64,
) -> Vec<usize> {
    let mut in_flight = VecDeque::new();
    let chosen = (0..frames).map(|frame| {
        let choice = tuner.choose(frame);
        assert_eq!(tuner.choose(frame), choice);
        in_flight.push_back((frame, seconds(cost(frame, choice) / 1000.0)));
        if in_flight.len() > lag {
            let (frame, time) = in_flight.pop_front().unwrap();
            tuner.report(frame, time);
        }
        choice
    });
    chosen.collect()
}

#[test]
fn the_fastest_wins_however_late_its_timings() {
    for lag in [0, 3, 8, 25] {
        let mut tuner = tuner(4);
        let chosen = run(&mut tuner, 600, lag, |_, choice| {
            [9.0, 8.0, 5.0, 7.0][choice]
        });
        assert!(tuner.is_settled() && chosen[100..].iter().all(|&choice| choice == 2));
        assert_eq!(tuner.times().nth(1), Some((1, Some(seconds(0.008)))));
    }
}

#[test]
fn within_three_percent_the_plain_choice_stays() {
    for (other, winner) in [(9.75, 0), (9.65, 1), (11.0, 0)] {
        let mut tuner = tuner(2);
        run(&mut tuner, 100, 2, |_, choice| [10.0, other][choice]);
        assert_eq!(tuner.best(), winner);
    }
}

#[test]
fn a_slow_start_does_not_count_against_the_first_choice() {
    for warm_up in [4.0, 10.0, 30.0, 100.0] {
        let mut tuner = tuner(2);
        let chosen = run(&mut tuner, 600, 2, |frame, choice| {
            [10.0, 10.5][choice] * (1.0 + 3.0 * (-(frame as f64) / warm_up).exp())
        });
        assert!(chosen[120..].iter().all(|&choice| choice == 0));
    }
}

#[test]
fn neither_the_cost_of_switching_nor_a_hitch_hides_the_winner() {
    let (mut tuner, mut previous, mut switched) = (tuner(2), 0, 0);
    run(&mut tuner, 200, 2, |frame, choice| {
        if std::mem::replace(&mut previous, choice) != choice {
            switched = frame;
        }
        let slow = choice == 1 && (frame < switched + 3 || frame % 7 == 0);
        if slow { 100.0 } else { [10.0, 8.0][choice] }
    });
    assert_eq!(tuner.best(), 1);
}

#[test]
fn it_probes_again_and_follows_a_change() {
    let mut tuner = tuner(2);
    let chosen = run(&mut tuner, 1200, 3, |frame, choice| {
        [10.0, if frame < 300 { 5.0 } else { 20.0 }][choice]
    });
    assert_eq!((chosen[500], chosen[1000]), (1, 0));
}

#[test]
fn missing_and_zero_timings_never_win() {
    let mut sparse = tuner(3);
    run(&mut sparse, 300, 2, |frame, choice| {
        [10.0, 0.0, 8.0][choice] * f64::from(frame % 4 == 0)
    });
    assert_eq!(sparse.best(), 2);

    let mut silent = tuner(3);
    run(&mut silent, 300, usize::MAX, |_, _| 1.0);
    assert!(silent.is_settled() && silent.best() == 0);
}

#[test]
fn timings_from_before_a_restart_are_ignored() {
    let mut tuner = tuner(2);
    let old: Vec<usize> = (0..32).map(|frame| tuner.choose(frame)).collect();
    tuner.restart();
    for frame in 32..120 {
        tuner.choose(frame);
        if let Some(&choice) = old.get(frame as usize - 32) {
            tuner.report(frame - 32, Duration::from_millis([10, 1][choice]));
        }
    }
    assert!(tuner.is_settled() && tuner.best() == 0);
}

#[test]
fn a_bad_setting_or_number_of_choices_is_named() {
    let good = TunerSettings::default();
    #[rustfmt::skip]
    let cases = [
        (0, good, "number of choices"),
        (u64::MAX, good, "number of choices"),
        (2, TunerSettings { warm_up_frames: u32::MAX, ..good }, "warm_up_frames"),
        (2, TunerSettings { probe_frames: 0, ..good }, "probe_frames"),
        (2, TunerSettings { margin: f64::NAN, ..good }, "margin"),
    ];
    for (choices, settings, field) in cases {
        assert_eq!(Tuner::new(0..choices, settings).unwrap_err().field, field);
    }
}
