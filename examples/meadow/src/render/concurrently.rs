//! Compiling pipelines is most of the time to the first frame, so it is spread over the cores.

/// Runs each `let` beside the others, or in a browser one after another.
macro_rules! concurrently {
    ($(let $name:ident = $job:expr;)+) => {
        let concurrently!(@names $($name)+) = concurrently!(@jobs $($job),+);
    };
    (@names $last:ident) => { $last };
    (@names $first:ident $($rest:ident)+) => { ($first, concurrently!(@names $($rest)+)) };
    (@jobs $last:expr) => { $last };
    (@jobs $first:expr, $($rest:expr),+) => {
        $crate::platform::join(|| $first, || concurrently!(@jobs $($rest),+))
    };
}
pub(super) use concurrently;
