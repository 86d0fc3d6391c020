//! Dense numbers for the codes that one group of rows uses.

/// Clearing costs only as much as was used, so that many groups cost no more than one file.
pub(super) struct Renumber {
    places: Vec<u32>,
    codes: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;

impl Renumber {
    /// For codes below `count`.
    pub(super) fn new(count: usize) -> Self {
        Self { places: vec![UNSEEN; count], codes: Vec::new() }
    }

    /// The place of `code` among those seen; a new code gets the next place.
    #[inline]
    pub(super) fn of(&mut self, code: u32) -> usize {
        let place = &mut self.places[code as usize];
        if *place == UNSEEN {
            *place = self.codes.len() as u32;
            self.codes.push(code);
        }
        *place as usize
    }

    /// The place of a code that has one.
    #[inline]
    pub(super) fn seen(&self, code: u32) -> usize {
        self.places[code as usize] as usize
    }

    pub(super) fn clear(&mut self) {
        self.codes.drain(..).for_each(|code| self.places[code as usize] = UNSEEN);
    }
}
