/// A list of words for each cell of a grid, gathered in any order of cells.
#[derive(Default)]
pub(super) struct Lists {
    entries: Vec<(u32, u32)>,
}

impl Lists {
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn push(&mut self, cell: u32, word: u32) {
        self.entries.push((cell, word));
    }

    /// Appends a table of the address at which each list begins and the last one ends, and then
    /// the lists, each in the order it was pushed in.
    pub fn write(&self, cells: u32, words: &mut Vec<u32>) {
        let table = words.len();
        let mut end = table as u32 + cells + 1;
        words.resize(end as usize + self.entries.len(), 0);
        for (cell, _) in &self.entries {
            words[table + *cell as usize] += 1;
        }
        for count in &mut words[table..=table + cells as usize] {
            end += *count;
            *count = end;
        }
        for (cell, word) in self.entries.iter().rev() {
            words[table + *cell as usize] -= 1;
            let address = words[table + *cell as usize];
            words[address as usize] = *word;
        }
    }
}
