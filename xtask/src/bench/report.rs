//! The rows of a run, as JSON and as Markdown tables.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Serialize)]
pub struct Report {
    adapter: String,
    rows: Vec<Row>,
}

/// A line that the harness wrote, and its ratio.
#[derive(Serialize, Deserialize)]
struct Row {
    suite: String,
    case: String,
    variant: String,
    median_us: f64,
    peer: bool,
    /// The time of the fastest peer in this case, divided by this row's.
    #[serde(skip_serializing_if = "Option::is_none")]
    ratio: Option<f64>,
    #[serde(skip_serializing)]
    adapter: Option<String>,
    #[serde(flatten)]
    figures: Map<String, Value>,
}

impl Row {
    fn same_case(&self, other: &Self) -> bool {
        self.suite == other.suite && self.case == other.case
    }
}

impl Report {
    pub fn from_lines(lines: &str) -> Result<Self> {
        let mut rows: Vec<Row> = Vec::new();
        for line in lines.lines() {
            let row: Row = serde_json::from_str(line).with_context(|| format!("in `{line}`"))?;
            // A peer's row may come later, from another binary.
            let last_of_case = rows.iter().rposition(|other| other.same_case(&row));
            rows.insert(last_of_case.map_or(rows.len(), |last| last + 1), row);
        }
        for case in rows.chunk_by_mut(Row::same_case) {
            let peers = case.iter().filter(|row| row.peer);
            let fastest = peers.map(|row| row.median_us).reduce(f64::min);
            for row in case {
                let ratio = fastest.map(|peer| peer / row.median_us);
                row.ratio = ratio.filter(|ratio| ratio.is_finite());
            }
        }
        let adapter = rows.iter().find_map(|row| row.adapter.clone());
        let adapter = adapter.unwrap_or_else(|| "none (CPU only)".to_owned());
        Ok(Self { adapter, rows })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "\nAdapter: {}", self.adapter)?;
        writeln!(out, "Ratio: the fastest peer's time divided by the row's.")?;
        for suite in self.rows.chunk_by(|a, b| a.suite == b.suite) {
            writeln!(out, "\n{}\n", suite[0].suite)?;
            write_table(out, &cells(suite))?;
        }
        Ok(())
    }
}

fn cells(rows: &[Row]) -> Vec<Vec<String>> {
    let figures: BTreeSet<_> = rows.iter().flat_map(|row| row.figures.keys()).collect();
    let mut header = ["case", "variant", "median, us", "ratio"]
        .map(String::from)
        .to_vec();
    header.extend(figures.iter().copied().cloned());
    let line = |row: &Row| {
        let mut line = vec![
            row.case.clone(),
            format!("{}{}", row.variant, if row.peer { " (peer)" } else { "" }),
            significant(row.median_us),
            row.ratio
                .map_or(String::new(), |ratio| format!("{}x", significant(ratio))),
        ];
        line.extend(figures.iter().map(|&name| match row.figures.get(name) {
            None => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(value) => match value.as_f64() {
                Some(number) if value.is_f64() => significant(number),
                _ => value.to_string(),
            },
        }));
        line
    };
    [header].into_iter().chain(rows.iter().map(line)).collect()
}

/// Three significant digits, or the whole number if it has more.
fn significant(number: f64) -> String {
    if number == 0.0 {
        return "0".to_owned();
    }
    let decimals = (2.0 - number.abs().log10().floor()).max(0.0) as usize;
    format!("{number:.decimals$}")
}

fn write_table(out: &mut fmt::Formatter, lines: &[Vec<String>]) -> fmt::Result {
    const TEXT_COLUMNS: usize = 2;
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max();
    let widths: Vec<_> = (0..lines[0].len()).filter_map(width).collect();
    let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
    for line in [&lines[0], &rule].into_iter().chain(&lines[1..]) {
        for (column, (cell, &width)) in line.iter().zip(&widths).enumerate() {
            if column < TEXT_COLUMNS {
                write!(out, "| {cell:<width$} ")?;
            } else {
                write!(out, "| {cell:>width$} ")?;
            }
        }
        writeln!(out, "|")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Report;

    const LINES: &str = r#"{"suite":"s","case":"a","variant":"ours","peer":false,"median_us":2.0,"blades":7,"flip":0.01234}
{"suite":"s","case":"b","variant":"ours","peer":false,"median_us":1234.6,"adapter":"A"}
{"suite":"s","case":"a","variant":"slow","peer":true,"median_us":20.0}
{"suite":"s","case":"a","variant":"fast","peer":true,"median_us":5.0}"#;

    #[test]
    fn a_case_is_set_beside_its_fastest_peer() {
        let table = "\
| case | variant     | median, us |  ratio | blades |   flip |
| ---- | ----------- | ---------- | ------ | ------ | ------ |
| a    | ours        |       2.00 |  2.50x |      7 | 0.0123 |
| a    | slow (peer) |       20.0 | 0.250x |        |        |
| a    | fast (peer) |       5.00 |  1.00x |        |        |
| b    | ours        |       1235 |        |        |        |
";
        let printed = Report::from_lines(LINES).unwrap().to_string();
        assert!(printed.ends_with(table), "{printed}");
    }

    #[test]
    fn json_names_the_adapter_once_and_keeps_figures() {
        let report = json!(Report::from_lines(LINES).unwrap());
        assert_eq!(report["adapter"], "A");
        let first = json!({
            "suite": "s", "case": "a", "variant": "ours", "median_us": 2.0,
            "peer": false, "ratio": 2.5, "blades": 7, "flip": 0.01234,
        });
        assert_eq!(report["rows"][0], first);
        assert_eq!(report["rows"][3].get("adapter"), None);
    }
}
