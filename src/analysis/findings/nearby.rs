//! Walks a sorted list of frames in step with a pass over the trace.

/// Says whether frames, asked about in rising order, lie near any of some others.
#[derive(Debug, Clone)]
pub struct Nearby<'a> {
    sorted: &'a [usize],
    before: usize,
    after: usize,
}

impl<'a> Nearby<'a> {
    /// Covers each of the `sorted` frames, with so many before and after it.
    pub fn new(sorted: &'a [usize], before: usize, after: usize) -> Self {
        Self { sorted, before, after }
    }

    #[inline]
    pub fn covers(&mut self, index: usize) -> bool {
        while let [first, rest @ ..] = self.sorted {
            if index <= first + self.after {
                return index + self.before >= *first;
            }
            self.sorted = rest;
        }
        false
    }
}
