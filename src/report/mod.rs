//! What a frame tells the program about itself: statistics, the reasons for batches, and problems.

mod batches;
pub(crate) mod limits;
mod problem;
mod reason;
mod stats;
mod tally;

pub use batches::{BatchClip, BatchReport, BatchSurface, BatchTexture, FrameReport};
pub(crate) use problem::CallSite;
pub use problem::{Problem, ProblemKind};
pub use reason::{Breaks, Reason, Reasons};
pub use stats::{AtlasUse, Resources, Stats};
pub(crate) use tally::Tally;
