//! Aseprite's tags and pivots, which its own files and its JSON share.

use super::Animation;

pub(super) struct Tag {
    pub name: String,
    /// The first frame and the last.
    pub from: usize,
    pub to: usize,
    pub is_reversed: bool,
    pub bounces: bool,
    /// 0 for no end.
    pub passes: u64,
}

impl Tag {
    /// Fails if it is not among the frames, whose `seconds` are given.
    pub fn animation(&self, seconds: &[f32]) -> Result<Animation, String> {
        let Self { name, from, to, .. } = self;
        if from > to || *to >= seconds.len() {
            let last = seconds.len().saturating_sub(1);
            return Err(format!(
                "{name:?} runs from frame {from} to {to}, but there are 0 to {last}"
            ));
        }
        let mut pass: Vec<_> = (*from..=*to).map(|frame| (frame, seconds[frame])).collect();
        if self.is_reversed {
            pass.reverse();
        }
        Ok(Animation::of_passes(&pass, self.bounces, self.passes))
    }
}
