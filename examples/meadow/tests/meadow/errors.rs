use crate::run::Folder;

fn assert_refused(folder: &Folder, flags: &str, cause: &str) {
    let output = folder.run(flags);
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{flags}: {said}");
    assert_eq!(said.lines().count(), 1, "{flags}: {said}");
    assert!(
        said.starts_with("error: ") && said.contains(cause),
        "{flags}: {said}"
    );
}

#[test]
fn a_senseless_flag_gets_one_line_that_names_it() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--size 0x10", "W must be"),
        ("--size 10.5x10", "whole numbers"),
        ("--size 32768x32768", "at most"),
        ("--size big", "--size"),
        ("--camera 1,2,3", "expected 5"),
        ("--camera 0,0,2,0,100", "PITCH must be"),
        ("--camera nan,0,2,0,0", "X must be"),
        ("--time -1", "--time"),
        ("--range inf", "--range"),
        ("--frames 0", "--frames"),
        ("--samples 3", "1, 4"),
        ("--compaction fast", "atomic, blelloch, auto"),
        ("--preset jungle", "meadow, lawn"),
        ("--heightmap a.png --cell-size 0", "--cell-size"),
        ("--cell-size 2", "--heightmap"),
        ("--colour", "--colour"),
    ] {
        assert_refused(&folder, flags, cause);
    }
}

#[test]
fn a_bad_file_gets_one_line_that_names_it() {
    let folder = Folder::new()
        .with("cut.png", b"\x89PNG\r\n\x1a\n")
        .with("misspelt.toml", "version = 1\r\n[grass]\r\ndensty = 3")
        .with("newer.toml", "version = 2\nunheard_of = true")
        .with("wild.toml", "[weather]\ncloud_cover = 7")
        .with("painted.toml", "")
        .with("painted.maps.png", "not a picture")
        .with("dug.toml", "")
        .with(
            "dug.ground.toml",
            "[[dabs]]\ncentre = [0, 0]\nradius = 3\nrise = nan",
        );
    for (flags, cause) in [
        ("--heightmap missing.png", "missing.png"),
        ("--heightmap cut.png", "cut.png"),
        ("--heightmap .", "cannot use ."),
        ("--settings missing.toml", "missing.toml"),
        ("--settings misspelt.toml", "line 3: unknown field `densty`"),
        ("--settings newer.toml", "version 2"),
        ("--settings wild.toml", "`cloud_cover` must be"),
        ("--settings painted.toml", "painted.maps.png"),
        (
            "--settings dug.toml",
            "dug.ground.toml: dab 1: `rise` must be",
        ),
    ] {
        assert_refused(&folder, &format!("{flags} --screenshot a.png"), cause);
    }
    assert_refused(&folder, "--screenshot nowhere/a.png", "nowhere/a.png");
}
