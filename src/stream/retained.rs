//! The records of pictures and particles, which are uploaded once.

use std::sync::Arc;

use super::Coverage;
use crate::assets::unique_id;

/// Records that stay on the GPU for as long as this or a clone lives. Only the latest clone may be
/// changed, and only by adding words.
pub(crate) struct RetainedRecords {
    pub id: Arc<u64>,
    pub words: Vec<u32>,
    /// The coverage that the cover records among them read.
    pub coverage: Option<Arc<Coverage>>,
}

impl RetainedRecords {
    pub fn new(words: Vec<u32>) -> Self {
        Self { id: Arc::new(unique_id()), words, coverage: None }
    }
}

impl Clone for RetainedRecords {
    fn clone(&self) -> Self {
        // Keeps the capacity, because the GPU buffer is sized by it.
        let mut words = Vec::with_capacity(self.words.capacity());
        words.extend_from_slice(&self.words);
        Self { id: self.id.clone(), words, coverage: self.coverage.clone() }
    }
}
