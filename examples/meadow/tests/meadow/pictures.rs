use std::sync::LazyLock;

use test_support::Picture;

use crate::run::{Folder, Shot, shoot};

static PLAIN: LazyLock<Shot> = LazyLock::new(|| shoot("--compaction blelloch"));

#[test]
fn the_default_view_is_a_meadow_with_a_full_report() {
    assert!(PLAIN.green_foreground() > 0.7);
    for name in [
        "tiles",
        "candidates",
        "blades",
        "triangles",
        "draw_calls",
        "gpu_bytes",
        "props",
    ] {
        assert!(PLAIN.count(name) > 0, "{name}");
    }
    assert_eq!(PLAIN.count("overflow"), 0);
    assert!(PLAIN.count("props_considered") >= 100_000);
    assert!(PLAIN.report["first_frame_ms"].as_f64().unwrap() > 0.0);
    assert!(PLAIN.report["adapter"].is_string());
    assert!(PLAIN.report["gpu_ms"]["grass draw"].as_f64().unwrap() > 0.0);
}

#[test]
fn atomic_and_blelloch_compaction_agree() {
    let atomic = shoot("--compaction atomic");
    assert_eq!(atomic.count("blades"), PLAIN.count("blades"));
    assert_eq!(atomic.count("props"), PLAIN.count("props"));
    assert_eq!(atomic.differing_pixels(&PLAIN), 0);
}

#[test]
fn both_rasterisers_draw_the_same_meadow() {
    let [hardware, compute] = ["--raster hardware", "--raster compute"].map(shoot);
    let error = compute.picture.flip(&hardware.picture);
    assert!(error < 0.03, "{error}");
}

#[test]
fn time_and_the_gust_move_the_blades() {
    let [later, gusting] = ["--time 2", "--time 2 --gust"].map(shoot);
    let quarter = PLAIN.picture.pixels.len() / 4;
    assert!(later.differing_pixels(&PLAIN) > quarter);
    assert!(gusting.differing_pixels(&later) > quarter);
}

#[test]
fn every_culling_tier_gives_the_picture_of_distance_from_fewer_props() {
    // A tall strip from behind the knoll, which hides much of the valley.
    let view = "--camera -20,-100,1.2,250,0 --size 160x720 --quality high --range 200";
    let tiers = ["distance", "frustum", "horizon", "depth"];
    let shots = tiers.map(|tier| shoot(&format!("{view} --culling {tier}")));
    for (tier, shot) in tiers.iter().zip(&shots) {
        assert_eq!(shot.differing_pixels(&shots[0]), 0, "{tier}");
    }
    assert!(shots[2].count("tiles") < shots[1].count("tiles"));
    let [distance, frustum, horizon, depth] = shots.map(|shot| shot.count("props"));
    assert!(distance > frustum && frustum > horizon && horizon >= depth && depth > 0);
}

#[test]
fn moving_the_origin_keeps_the_view() {
    // At 100 km an f32 position is good to 8 mm, which is a near blade's width.
    for (origin, bound) in [("700,-300.5", 0.01), ("100000,-100000", 0.05)] {
        let error = shoot(&format!("--origin {origin}"))
            .picture
            .flip(&PLAIN.picture);
        assert!(error < bound, "{origin}: {error}");
    }
}

#[test]
fn there_is_a_meadow_a_thousand_kilometres_out() {
    let shot = shoot("--camera 1000000,-1000000,1.7,0,-20");
    assert!(shot.count("blades") > 1000 && shot.green_foreground() > 0.7);
}

#[test]
fn grass_grows_on_a_heightmap_and_not_in_its_holes() {
    let row = format!("{}{}\n", "5 ".repeat(20), "-9 ".repeat(20));
    let grid = format!(
        "ncols 40\nnrows 40\ncellsize 10\nnodata_value -9\n{}",
        row.repeat(40)
    );
    let folder = Folder::new().with("half.asc", grid);
    let [land, hole] =
        [-100, 100].map(|x| folder.shoot(&format!("--heightmap half.asc --camera {x},0,2,0,-60")));
    assert!(land.count("blades") > 1000 && land.green_foreground() > 0.7);
    assert_eq!((hole.count("blades"), hole.green_foreground()), (0, 0.0));
}

#[test]
fn a_settings_file_changes_the_field() {
    let folder = Folder::new().with("sparse.toml", "version = 1\n[grass]\ndensity = 10");
    assert!(folder.shoot("--settings sparse.toml").count("blades") < PLAIN.count("blades") / 4);
}

#[test]
fn saved_ground_is_drawn() {
    let mound = "version = 1\n[[dabs]]\ncentre = [0, -40]\nradius = 36\nrise = 60";
    let folder = Folder::new()
        .with("a.toml", "")
        .with("a.ground.toml", mound);
    let shot = folder.shoot("--settings a.toml --culling horizon");
    assert!(shot.differing_pixels(&PLAIN) > PLAIN.picture.pixels.len() / 3);
}

#[test]
fn the_meadow_shows_from_inside_the_golden_trees_crown() {
    let share = shoot("--camera -36,-70,9,0,-15").green_foreground();
    assert!(share > 0.4, "{share}");
}

#[test]
fn a_recording_is_numbered_and_moves() {
    let folder = Folder::new();
    let last = folder.shoot("--record film --frames 3");
    let frames = ["00000", "00002"]
        .map(|name| Picture::open(folder.0.path().join(format!("film/{name}.png"))));
    assert!(frames[1] == last.picture && frames[0] != frames[1]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_writes_a_picture_and_says_where() {
    let folder = Folder::new();
    let output = folder.run("--size 64x36 --quality low");
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("meadow.png")
    );
    assert_eq!(
        Picture::open(folder.0.path().join("meadow.png")).size,
        [64, 36]
    );
}
