//! The three ways to draw the bullets. All give one picture.

#[derive(Clone, Copy)]
pub enum Path {
    /// One call for each bullet.
    Calls,
    /// `draw_sprites`, with thousands in each call.
    Bulk,
    /// The same, on forks of the canvas that rayon's threads fill.
    Threads,
}

impl Path {
    pub const ALL: [Self; 3] = [Self::Calls, Self::Bulk, Self::Threads];

    /// The simplest one that keeps up with so many bullets.
    pub fn suiting(bullets: usize) -> Self {
        if bullets > 250_000 { Self::Threads } else { Self::Calls }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::Bulk => "bulk",
            Self::Threads => "threads",
        }
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}
