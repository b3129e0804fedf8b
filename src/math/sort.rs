//! A sort that takes little code. The standard one adds 4 kB to a program at each place of use.

use std::cmp::Ordering;

/// An unstable heapsort, for lists that are short or seldom sorted.
pub(crate) fn compact_sort<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let count = items.len();
    // The first steps build the heap, and each of the rest takes its top away.
    for step in (0..count + count / 2).rev() {
        let (mut parent, end) = if step >= count { (step - count, count) } else { (0, step) };
        if step < count {
            items.swap(0, step);
        }
        while 2 * parent + 1 < end {
            let left = 2 * parent + 1;
            let child = left
                + usize::from(left + 1 < end && compare(&items[left], &items[left + 1]).is_lt());
            if compare(&items[parent], &items[child]).is_ge() {
                break;
            }
            items.swap(parent, child);
            parent = child;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_sort() {
        for count in 0..70 {
            let mut items: Vec<u32> = (0..count).map(|i| (i * i * 31 + count) % 23).collect();
            let mut wanted = items.clone();
            wanted.sort_unstable();
            super::compact_sort(&mut items, Ord::cmp);
            assert_eq!(items, wanted);
        }
    }
}
