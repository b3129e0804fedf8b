//! A grid of bits, and the boxes that they make.

use smallvec::SmallVec;

use super::PixelRect;

/// A grid of bits. Every area that is passed to a method must lie inside the grid.
#[derive(Clone, Default)]
pub(crate) struct Bitmap {
    /// Strips of 64 columns, each from top to bottom.
    words: Vec<u64>,
    height: usize,
}

/// Each strip of 64 columns that `area` overlaps, with a mask of the area's columns in that strip.
#[inline]
fn strips(area: PixelRect) -> impl Iterator<Item = (i32, u64)> + Clone {
    let (first, last) = (area.x0 >> 6, (area.x1 - 1) >> 6);
    (first..last + 1).map(move |strip| {
        let from = if strip == first { !0 << (area.x0 & 63) } else { !0 };
        let to = if strip == last { !0 >> (63 - ((area.x1 - 1) & 63)) } else { !0 };
        (strip, from & to)
    })
}

impl Bitmap {
    /// Resizes the bitmap, and clears every bit.
    pub fn reset(&mut self, [width, height]: [u32; 2]) {
        self.height = height as usize;
        self.words.clear();
        self.words.resize(width.div_ceil(64) as usize * self.height, 0);
    }

    /// The bits of row `y` from column `64 * strip` on, the first lowest.
    #[inline]
    pub fn word_mut(&mut self, strip: usize, y: usize) -> &mut u64 {
        &mut self.words[strip * self.height + y]
    }

    #[inline]
    fn rows(&self, strip: i32, area: PixelRect) -> std::ops::Range<usize> {
        let top = strip as usize * self.height;
        top + area.y0 as usize..top + area.y1 as usize
    }

    /// Sets the bits in `area`, which must not be empty.
    #[inline]
    pub fn set(&mut self, area: PixelRect) {
        for (strip, bits) in strips(area) {
            let rows = self.rows(strip, area);
            self.words[rows].iter_mut().for_each(|word| *word |= bits);
        }
    }

    /// How many bits in `area` are set.
    pub fn count(&self, area: PixelRect) -> usize {
        let in_strip = |(strip, bits)| {
            self.words[self.rows(strip, area)].iter().map(move |word: &u64| *word & bits)
        };
        strips(area).flat_map(in_strip).map(|word: u64| word.count_ones() as usize).sum()
    }

    /// Whether any bit in `area` is set, and whether all are.
    #[inline]
    pub fn any_and_all(&self, area: PixelRect) -> [bool; 2] {
        let [mut set, mut unset] = [0; 2];
        for (strip, bits) in strips(area) {
            for word in &self.words[self.rows(strip, area)] {
                (set, unset) = (set | word & bits, unset | !word & bits);
            }
        }
        [set != 0, unset == 0]
    }

    /// The bounding box of the bits in `area` that are not set.
    #[inline]
    pub fn around_unset(&self, area: PixelRect) -> Option<PixelRect> {
        let in_strip = |(strip, bits): (i32, u64)| {
            let words = &self.words[self.rows(strip, area)];
            let first = words.iter().position(|word| !word & bits != 0)?;
            let last = words.iter().rposition(|word| !word & bits != 0)?;
            let columns = words[first..=last].iter().fold(0, |all, word| all | !word) & bits;
            Some(PixelRect {
                x0: 64 * strip + columns.trailing_zeros() as i32,
                y0: area.y0 + first as i32,
                x1: 64 * strip + 64 - columns.leading_zeros() as i32,
                y1: area.y0 + last as i32 + 1,
            })
        };
        strips(area).filter_map(in_strip).reduce(PixelRect::union)
    }

    /// A large box in `area` whose bits are all set: the largest, if they make a simple shape. It is
    /// empty if none is set.
    pub fn largest_box(&self, area: PixelRect) -> PixelRect {
        const MOST_STARTS: usize = 32;
        // The longest run of set bits in each row, with equal runs of adjacent rows joined.
        let mut bands = SmallVec::<[PixelRect; 256]>::new();
        for y in area.y0..area.y1 {
            let row = self.longest_stretch(PixelRect { y0: y, y1: y + 1, ..area });
            match bands.last_mut().filter(|last| (last.x0, last.x1) == (row.x0, row.x1)) {
                Some(last) => last.y1 = row.y1,
                None => bands.push(row),
            }
        }
        let mut best = PixelRect::default();
        for first in (0..bands.len()).step_by(bands.len() / MOST_STARTS + 1) {
            let mut grown = bands[first];
            for band in &bands[first..] {
                (grown.x0, grown.x1) = (grown.x0.max(band.x0), grown.x1.min(band.x1));
                grown.y1 = band.y1;
                if grown.is_empty() {
                    break;
                } else if grown.area() > best.area() {
                    best = grown;
                }
            }
        }
        best
    }

    fn longest_stretch(&self, row: PixelRect) -> PixelRect {
        let (mut best, mut last) = (0..0, 0..0);
        for (strip, bits) in strips(row) {
            let mut word = self.words[self.rows(strip, row).start] & bits;
            while word != 0 {
                let from = word.trailing_zeros();
                let (start, length) = (64 * strip + from as i32, (word >> from).trailing_ones());
                last = if last.end == start { last.start } else { start }..start + length as i32;
                if last.len() > best.len() {
                    best = last.clone();
                }
                // Adding the run's lowest bit carries through the run, which clears it.
                word &= word.wrapping_add(1 << from);
            }
        }
        PixelRect { x0: best.start, x1: best.end, ..row }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_answers_are_those_of_a_look_at_each_bit() {
        let mut seed = 1_u32;
        let mut below = |end: i32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 8) as i32 % end
        };
        let mut any_box = || {
            let (x0, y0) = (below(200), below(40));
            PixelRect { x0, y0, x1: x0 + 1 + below(200 - x0), y1: y0 + 1 + below(40 - y0) }
        };
        let cells = |it: PixelRect| {
            let cell = |x0, y0| PixelRect { x0, y0, x1: x0 + 1, y1: y0 + 1 };
            (it.y0..it.y1).flat_map(move |y| (it.x0..it.x1).map(move |x| cell(x, y)))
        };
        for count in (0..600).map(|round| round % 6) {
            let (mut bitmap, boxes) =
                (Bitmap::default(), Vec::from_iter((0..count).map(|_| any_box())));
            bitmap.reset([200, 40]);
            boxes.iter().for_each(|it| bitmap.set(*it));
            let is_set = |cell: &PixelRect| boxes.iter().any(|it| it.union(*cell) == *it);
            let area = any_box();
            let set = cells(area).filter(is_set).count();
            assert_eq!(bitmap.count(area), set);
            assert_eq!(bitmap.any_and_all(area), [set > 0, set == area.area()]);
            let unset = cells(area).filter(|it| !is_set(it)).reduce(PixelRect::union);
            assert_eq!(bitmap.around_unset(area), unset);
            let largest = bitmap.largest_box(area);
            assert!(cells(largest).all(|it| is_set(&it) && area.union(it) == area));
            assert_eq!(largest.is_empty(), set == 0);
            assert!(count != 1 || largest.area() == set);
        }
    }
}
