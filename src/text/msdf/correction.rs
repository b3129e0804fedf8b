//! Removes the specks and notches that appear between texels whose channels measure to unrelated
//! edges.
//!
//! A cell is the square between four texel centres. Where its interpolated median strays from the
//! outline, some of those texels are levelled: given one value in all three channels. That also
//! rounds corners, so the choice is the one that fits the outline best, which may be none.

use glam::{Vec2, Vec4};

use super::field::{DistanceField, NEAR, median};
use super::segment::{OutlineSegment, PseudoDistance};

/// Samples along each side of a cell. The first lies on the side, which is where most specks start.
const SAMPLES: usize = 4;
/// Distances beyond this, in texels, all look the same in magnified text.
const VISIBLE: f32 = 0.4;
/// The sum of squared errors that a cell may keep.
const TOLERANCE: f32 = 0.025;
/// Limits the cells that are examined, to bound the time that a pathological outline takes.
const MAX_CELLS: usize = 4096;

/// What the median should be at each sample of a cell.
type WantedMedians = [f32; SAMPLES * SAMPLES];

/// A cell is identified by the index of its top left texel.
struct Corrector<'a> {
    field: &'a mut DistanceField,
    boundary: &'a [OutlineSegment],
    targets: foldhash::HashMap<usize, WantedMedians>,
}

pub(super) fn correct(field: &mut DistanceField, boundary: &[OutlineSegment]) {
    let (width, height) = (field.grid.width, field.grid.height);
    let mut corrector = Corrector { field, boundary, targets: Default::default() };
    // The outermost cells are skipped, so that every corrected cell has eight neighbours.
    for y in 1..height.saturating_sub(2) {
        for cell in (1..width.saturating_sub(2)).map(|x| y * width + x) {
            if corrector.targets.len() > MAX_CELLS {
                return;
            }
            if corrector.field.texels[cell][3].abs() < NEAR + 1.5
                && is_mixed(corrector.texels(cell))
                && corrector.error(cell) > TOLERANCE
            {
                corrector.correct_cell(cell);
            }
        }
    }
}

impl Corrector<'_> {
    fn corners(&self, cell: usize) -> [usize; 4] {
        let below = cell + self.field.grid.width;
        [cell, cell + 1, below, below + 1]
    }

    fn texels(&self, cell: usize) -> [Vec4; 4] {
        self.corners(cell).map(|index| Vec4::from(self.field.texels[index]))
    }

    /// Levels those texels of a cell that leave the least error in it and its neighbours.
    fn correct_cell(&mut self, cell: usize) {
        let corners = self.corners(cell);
        let before = corners.map(|index| self.field.texels[index]);
        let mut best = (self.error_around(cell, f32::INFINITY), before);
        for subset in 1..16 {
            let is_chosen = |corner: usize| subset >> corner & 1 == 1;
            let mut texels = before;
            for (_, texel) in texels.iter_mut().enumerate().filter(|(at, _)| is_chosen(*at)) {
                let level = median(*texel);
                texel[..3].fill(level);
            }
            // A texel that was level already makes this the same as a smaller subset.
            if (0..4).any(|corner| is_chosen(corner) && texels[corner] == before[corner]) {
                continue;
            }
            self.store(corners, texels);
            let error = self.error_around(cell, best.0);
            if error < best.0 - 1e-4 {
                best = (error, texels);
            }
        }
        self.store(corners, best.1);
    }

    fn store(&mut self, corners: [usize; 4], texels: [[f32; 4]; 4]) {
        for (index, texel) in corners.into_iter().zip(texels) {
            self.field.texels[index] = texel;
        }
    }

    /// The total error of a cell and its eight neighbours. Stops summing once past `enough`.
    fn error_around(&mut self, cell: usize, enough: f32) -> f32 {
        let width = self.field.grid.width;
        let mut sum = 0.0;
        for middle in [cell, cell - width, cell + width] {
            for cell in [middle, middle - 1, middle + 1] {
                sum += self.error(cell);
                if sum > enough {
                    return sum;
                }
            }
        }
        sum
    }

    fn error(&mut self, cell: usize) -> f32 {
        let [a, b, c, d] = self.texels(cell);
        let (field, boundary) = (&*self.field, self.boundary);
        let target = self.targets.entry(cell).or_insert_with(|| target(field, boundary, cell));
        let across = Vec4::new(0.0, 0.25, 0.5, 0.75);
        let mut sum = Vec4::ZERO;
        for (row, target) in target.chunks_exact(SAMPLES).map(Vec4::from_slice).enumerate() {
            let (left, right) = (a.lerp(c, across[row]), b.lerp(d, across[row]));
            let [r, g, b] = [0, 1, 2].map(|at| left[at] + (right[at] - left[at]) * across);
            let value = r.max(g).min(b).max(r.min(g));
            let error = value.clamp(Vec4::splat(-VISIBLE), Vec4::splat(VISIBLE)) - target;
            // Ink in the wrong place is worse than an edge of the wrong softness.
            let is_misplaced = (value * target).cmplt(Vec4::ZERO);
            sum += error * error * Vec4::select(is_misplaced, Vec4::splat(6.0), Vec4::ONE);
        }
        sum.element_sum()
    }
}

/// Whether the median can visibly pass from one channel to another between these texels.
fn is_mixed(texels: [Vec4; 4]) -> bool {
    let [a, b, c, d] = texels;
    let (low, high) = (a.min(b).min(c).min(d), a.max(b).max(c).max(d));
    let is_clear = median(low.to_array()) > VISIBLE || median(high.to_array()) < -VISIBLE;
    let agree = |one: usize| texels.iter().all(|texel| texel[one] == texel[(one + 1) % 3]);
    !is_clear && !(0..3).any(agree)
}

/// Where a sample is in its cell.
#[inline]
fn sample(index: usize) -> Vec2 {
    Vec2::new((index % SAMPLES) as f32, (index / SAMPLES) as f32) / SAMPLES as f32
}

fn target(field: &DistanceField, boundary: &[OutlineSegment], cell: usize) -> WantedMedians {
    let corner = field.grid.centre(cell % field.grid.width, cell / field.grid.width);
    // With no segment in reach of a sample, it is on the same side as the cell's corner.
    let reach = 1.5;
    let mut nearest = [PseudoDistance::fallback(reach, VISIBLE.copysign(field.texels[cell][3]));
        SAMPLES * SAMPLES];
    for segment in boundary {
        if segment.distance_squared(corner + 0.5) < (reach + 0.75) * (reach + 0.75) {
            for (index, nearest) in nearest.iter_mut().enumerate() {
                *nearest = nearest.nearer(segment.pseudo_distance(corner + sample(index)));
            }
        }
    }
    nearest.map(|nearest| nearest.value.clamp(-VISIBLE, VISIBLE))
}
