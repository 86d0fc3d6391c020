//! Many short texts in one allocation.

use std::ops::Range;

/// Texts end to end. `T` is `Vec<u8>` while a file is read, and `String` once they are decoded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Texts<T = String> {
    pub(super) data: T,
    pub(super) ends: Vec<u32>,
}

impl<T> Texts<T> {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn span(&self, place: u32) -> Range<usize> {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[place as usize] as usize
    }
}

impl Texts<Vec<u8>> {
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len() as u32).map(|place| &self.data[self.span(place)])
    }

    #[inline]
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.data.extend_from_slice(bytes);
        self.ends.push(self.data.len() as u32);
    }
}

impl Texts {
    #[inline]
    pub(crate) fn get(&self, place: u32) -> &str {
        &self.data[self.span(place)]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|place| self.get(place))
    }

    pub(super) fn push(&mut self, text: &str) {
        self.data.push_str(text);
        self.ends.push(self.data.len() as u32);
    }
}

impl<'a> FromIterator<&'a str> for Texts {
    fn from_iter<I: IntoIterator<Item = &'a str>>(texts: I) -> Self {
        let mut all = Self::default();
        texts.into_iter().for_each(|text| all.push(text));
        all
    }
}

impl<'a> FromIterator<&'a [u8]> for Texts<Vec<u8>> {
    fn from_iter<I: IntoIterator<Item = &'a [u8]>>(texts: I) -> Self {
        let mut all = Self::default();
        texts.into_iter().for_each(|text| all.push(text));
        all
    }
}
