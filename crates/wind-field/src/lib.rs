//! One wind for CPU and GPU, with a guiding gust, pollen and streaks.
