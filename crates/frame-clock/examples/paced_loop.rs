//! Bounces a ball for three seconds at 90 frames a second, and prints each second's snapshot.

use std::time::Instant;

use frame_clock::{FrameClock, Pacing, SettingError, Settings};

fn main() -> Result<(), SettingError> {
    let mut clock = FrameClock::new(Settings {
        target_rate: Some(90.0),
        pacing: Pacing::Free,
        ..Settings::default()
    })?;
    let (mut previous, mut height, mut speed) = (2.0_f32, 2.0_f32, 0.0_f32);
    let start = Instant::now();
    while start.elapsed().as_secs_f32() < 3.1 {
        std::thread::sleep(clock.wait(start.elapsed()));
        let began = start.elapsed();
        let Some(frame) = clock.tick(began) else {
            continue;
        };
        for _ in 0..frame.steps {
            speed -= 9.81 * frame.step.as_secs_f32();
            previous = height;
            height += speed * frame.step.as_secs_f32();
            if height < 0.0 {
                (height, speed) = (-height, -speed);
            }
        }
        let drawn = previous + (height - previous) * frame.alpha;
        clock.record("height", drawn.into());
        clock.record_cpu(start.elapsed() - began);
        if let Some(snapshot) = clock.snapshot().filter(|_| frame.new_snapshot) {
            println!("{snapshot:#.2?}");
        }
    }
    Ok(())
}
