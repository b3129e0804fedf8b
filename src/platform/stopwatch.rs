use std::time::Duration;

/// Measures a stretch of time, also in a browser, which has no `Instant`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch(
    #[cfg(not(target_arch = "wasm32"))] std::time::Instant,
    #[cfg(target_arch = "wasm32")] f64,
);

#[cfg(not(target_arch = "wasm32"))]
impl Stopwatch {
    pub fn start() -> Self {
        Self(std::time::Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}

#[cfg(target_arch = "wasm32")]
impl Stopwatch {
    pub fn start() -> Self {
        Self(crate::platform::browser::now())
    }

    pub fn elapsed(&self) -> Duration {
        Duration::try_from_secs_f64(crate::platform::browser::now() - self.0).unwrap_or_default()
    }
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self::start()
    }
}
