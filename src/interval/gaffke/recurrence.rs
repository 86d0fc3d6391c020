//! The weighted mean's distribution by a recurrence whose every step is a weighted average, so that it
//! is stable. Each value at or below t sweeps once through the values above t.

use super::Distribution;
use crate::interval::Group;

#[derive(Default)]
pub(super) struct Buffers {
    excesses: Vec<f64>,
    shortfalls: Vec<f64>,
    chances: Vec<f64>,
}

impl Buffers {
    /// `t` lies strictly between the least and the greatest knot.
    pub fn distribution(&mut self, knots: &[Group], t: f64) -> Distribution {
        let Self { excesses, shortfalls, chances } = self;
        excesses.clear();
        shortfalls.clear();
        for knot in knots {
            let side = if knot.value > t { &mut *excesses } else { &mut *shortfalls };
            side.extend(std::iter::repeat_n((knot.value - t).abs(), knot.count as usize));
        }
        chances.clear();
        chances.resize(excesses.len(), 0.0);
        let mut density = 0.0;
        // Two sweeps at once, one a step behind the other, keep the processor from waiting on either.
        for pair in shortfalls.chunks(2) {
            // A shortfall of 0 changes nothing, so it can stand in for a missing partner.
            let (first, second) =
                if let [first, second] = *pair { (first, second) } else { (0.0, pair[0]) };
            let (mut ahead, mut behind) = (1.0, 1.0);
            for (chance, &excess) in chances.iter_mut().zip(&*excesses) {
                let (first_share, second_share) = (1.0 / (excess + first), 1.0 / (excess + second));
                ahead = first * first_share * ahead + excess * first_share * *chance;
                density = (behind - ahead) * second_share;
                behind = second * second_share * behind + excess * second_share * ahead;
                *chance = behind;
            }
        }
        let size = excesses.len() + shortfalls.len() - 1;
        Distribution {
            below: chances.last().copied().unwrap_or(1.0),
            density: size as f64 * density,
        }
    }
}
