use std::fmt::Write;

use terrain_hzb::import::ImportError;

use super::{assert_cell_size, assert_samples, pattern, read};

pub const GRID: &str = "ncols 3\nnrows 2\nxllcorner 559705.5\nyllcorner 4380220\ncellsize 2.5\n\
                        NODATA_value -1.1\n1.5 -1.1 3e2\n-4 5 1680.779\n";

fn message(text: &str) -> String {
    read(text.as_bytes(), "a.asc").unwrap_err().to_string()
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    for text in [
        GRID.to_owned(),
        GRID.to_uppercase(),
        format!("{GRID}\x1a"),
        GRID.replace('\n', "\r\n\r\n"),
        GRID.replace('\n', "\r"),
        GRID.replace(' ', " \t\n"),
        GRID.replace('.', ","),
        GRID.replace("corner", "center"),
        GRID.replace("cellsize 2.5", "dx 2.5\ndy 2.5"),
        GRID.replace("1.5 -1.1", "1.5 nan"),
        GRID.replace("NODATA_value -1.1\n1.5 -1.1", "1.5 -9999"),
        format!("\u{feff}\n{}", GRID.trim_end()),
    ] {
        let map = read(text.as_bytes(), "a.txt").unwrap();
        assert_samples(&map, &[1.5, f32::NAN, 300.0, -4.0, 5.0, 1680.779]);
        assert_cell_size(&map, [2.5, 2.5]);
    }
}

#[test]
fn degrees_are_told_from_a_fine_local_survey() {
    let at = |corner: &str| {
        let text = format!("ncols 2 nrows 2 {corner} cellsize 0.000833333 1 2 3 4");
        read(text.as_bytes(), "a.asc").unwrap()
    };
    assert_cell_size(&at("xllcorner -72 yllcorner 44.5"), [66.27, 92.60]);
    assert_cell_size(&at("xllcorner 0 yllcorner 0"), [0.0008, 0.0008]);
    assert_cell_size(&at("xllcorner 559705 yllcorner 4380220"), [0.0008, 0.0008]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, expected) in [
        (
            GRID.replace("-4", "4m"),
            "line 8 of the ASCII grid: `4m` is not a number",
        ),
        (GRID.replace("-4", "4m").replace('\n', "\r\n"), "line 8 "),
        (
            format!("{GRID}\n7\n"),
            "the header promises 3 x 2 values, but there are 7",
        ),
        (
            GRID.replace("-4", ""),
            "truncated: the header promises 3 x 2 values, but there are 5",
        ),
        (
            GRID.replace("nrows 2", "nrows 2.5"),
            "line 2 of the ASCII grid: nrows is 2.5",
        ),
        (
            GRID.replace("nrows 2", "nrows two"),
            "nrows is `two`, not a number",
        ),
        (GRID.replace("nrows 2\n", ""), "without nrows"),
        (GRID.replace("nrows", "ncols"), "ncols is given twice"),
        (
            GRID.replace("-4 5 ", "-4;5;"),
            "`-4;5;1680.779` is not a number",
        ),
        (GRID.replace("2.5", "0"), "cellsize is 0"),
        (
            format!("My hill\n{GRID}"),
            "line 1 of the ASCII grid: expected a name such as ncols",
        ),
        (
            "ncols 2 nrows 2 1,234 999 2 3".to_owned(),
            "`1,234` is not a number",
        ),
    ] {
        assert!(message(&text).contains(expected), "{}", message(&text));
    }
}

#[test]
fn a_header_that_promises_too_much_is_refused() {
    assert!(message("ncols 30000 nrows 30000 1 2").contains("but there are 2"));
    let huge = read(b"ncols 1e30 nrows 2 1 2", "a.asc");
    assert!(matches!(huge, Err(ImportError::Size { .. })));
}

#[test]
fn words_cut_by_the_end_of_a_piece_are_whole() {
    let values = pattern(1000 * 100);
    let mut text = "ncols 1000 nrows 100\n".to_owned();
    values
        .iter()
        .for_each(|value| writeln!(text, "{value}.0000000").unwrap());
    assert!(text.len() > 1 << 20);
    assert_samples(&read(text.as_bytes(), "a.asc").unwrap(), &values);
    assert!(message(&(text + "x")).starts_with("line 100002 "));
}
