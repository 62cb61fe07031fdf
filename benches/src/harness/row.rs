use std::fs::File;
use std::io::Write;

use serde::Serialize;
use serde_json::{Map, Value};

/// The result of one variant in one case.
#[derive(Debug, Serialize)]
pub struct Row {
    pub(super) suite: String,
    pub(super) case: String,
    pub(super) variant: String,
    pub(super) peer: bool,
    /// The median time of one iteration, in microseconds.
    pub median_us: f64,
    /// The adapter and its driver, if the work ran on one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<String>,
    #[serde(flatten)]
    pub(super) figures: Map<String, Value>,
}

impl Row {
    /// Adds a column to the table and a field to the JSON, such as `blades` or `false_culls`.
    pub fn figure(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.figures.insert(name.to_owned(), value.into());
        self
    }

    pub(super) fn report(&self) {
        let line = serde_json::to_string(self).expect("a row is plain data");
        match std::env::var_os("BENCH_ROWS") {
            Some(path) => File::options()
                .create(true)
                .append(true)
                .open(path)
                .and_then(|mut file| writeln!(file, "{line}"))
                .expect("BENCH_ROWS names a file that can be written"),
            None => println!("{line}"),
        }
    }
}
