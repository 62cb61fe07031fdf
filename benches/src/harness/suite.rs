use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{
    AxisScale, BenchmarkFilter, BenchmarkGroup, Criterion, PlotConfiguration, SamplingMode,
    Throughput,
};

use super::{Case, Row};

// Short, because timestamps are steady and a whole run has hundreds of rows.
const WARM_UP: Duration = Duration::from_millis(60);
const MEASUREMENT: Duration = Duration::from_millis(240);
const SAMPLES: usize = 11;
const RESAMPLES: usize = 2000;

/// One benchmark binary: its cases, and the command line that chooses among them.
pub struct Suite {
    criterion: Criterion,
    settings: Settings,
}

impl Suite {
    /// Reads the command line. `peers` are the variants that the others are compared with.
    pub fn new(name: &str, peers: &[&str]) -> Self {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        let criterion = Criterion::default()
            .warm_up_time(WARM_UP)
            .measurement_time(MEASUREMENT)
            .sample_size(SAMPLES)
            .nresamples(RESAMPLES)
            .configure_from_args()
            // Criterion filters after set-up has run, so the filter is applied here instead.
            .with_benchmark_filter(BenchmarkFilter::AcceptAll);
        let settings = Settings {
            suite: name.to_owned(),
            peers: peers.iter().map(|&peer| peer.to_owned()).collect(),
            filter: filter(&arguments).to_owned(),
            quick: arguments.iter().any(|argument| argument == "--quick"),
        };
        Self {
            criterion,
            settings,
        }
    }

    /// Whether `--quick` was given: the suite should take under a minute on a software adapter.
    pub fn quick(&self) -> bool {
        self.settings.quick
    }

    /// Whether `--pictures` was given: the suite should also compare with reference pictures.
    pub fn pictures(&self) -> bool {
        std::env::var_os("BENCH_PICTURES").is_some()
    }

    /// Runs one case, unless it is filtered out.
    pub fn case(&mut self, name: &str, body: impl FnOnce(&mut Case)) {
        let mut group = self.settings.group(&mut self.criterion, name);
        self.settings.run(&mut group, name.to_owned(), None, body);
    }

    /// Runs the case `family/label` for each label and number of items, and plots them together.
    pub fn sweep(
        &mut self,
        family: &str,
        sizes: impl IntoIterator<Item = (impl ToString, usize)>,
        mut body: impl FnMut(&mut Case, usize),
    ) {
        let mut group = self.settings.group(&mut self.criterion, family);
        group.plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic));
        for (label, items) in sizes {
            let label = label.to_string();
            let name = format!("{family}/{label}");
            group.throughput(Throughput::Elements(items as u64));
            self.settings
                .run(&mut group, name, Some(label), |case| body(case, items));
        }
    }
}

impl Drop for Suite {
    fn drop(&mut self) {
        self.criterion.final_summary();
    }
}

pub(super) struct Settings {
    pub suite: String,
    pub peers: Vec<String>,
    filter: String,
    quick: bool,
}

impl Settings {
    /// How many of criterion's last calls are samples rather than warm-up.
    pub fn samples(&self) -> usize {
        if self.quick { 3 } else { SAMPLES }
    }

    fn wants(&self, case: &str) -> bool {
        let id = format!("{}/{case}", self.suite);
        self.filter.split(',').any(|text| id.contains(text))
    }

    fn group<'a>(&self, criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
        let mut group = criterion.benchmark_group(format!("{}/{name}", self.suite));
        // Linear sampling would repeat a frame that takes seconds 66 times instead of 11.
        group.sampling_mode(SamplingMode::Flat);
        group
    }

    fn run(
        &self,
        group: &mut BenchmarkGroup<WallTime>,
        name: String,
        parameter: Option<String>,
        body: impl FnOnce(&mut Case),
    ) {
        if self.wants(&name) {
            let mut case = Case {
                settings: self,
                group,
                name,
                parameter,
                rows: Vec::new(),
            };
            body(&mut case);
            case.rows.iter().for_each(Row::report);
        }
    }
}

/// The positional argument of criterion's command line, which criterion does not give back.
fn filter(arguments: &[String]) -> &str {
    const SWITCHES: &str = "--bench --discard-baseline --exact --list --noplot --quick --quiet \
                            --test --verbose -n -v";
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        if !argument.starts_with('-') {
            return argument;
        }
        if !argument.contains('=') && !SWITCHES.split(' ').any(|switch| switch == argument) {
            arguments.next();
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::filter;

    #[test]
    fn an_option_value_is_not_the_filter() {
        for (line, expected) in [
            ("eye --bench", "eye"),
            ("--quick --save-baseline old 2^20 --bench", "2^20"),
            ("--baseline=old eye", "eye"),
            ("--baseline old --bench", ""),
        ] {
            let arguments: Vec<_> = line.split(' ').map(String::from).collect();
            assert_eq!(filter(&arguments), expected);
        }
    }
}
