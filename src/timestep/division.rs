//! Floor division of 128-bit spans, which a stepper needs several times a frame.

/// Floor division by a positive number, saturating. Only absurd spans pay for a 128-bit divide.
#[inline]
pub(super) fn floor_div(units: i128, divisor: i64) -> i64 {
    if units >> 63 == 0 { (units as u64 / divisor as u64) as i64 } else { signed_floor_div(units, divisor) }
}

#[cold]
fn signed_floor_div(units: i128, divisor: i64) -> i64 {
    match i64::try_from(units) {
        Ok(small) => small.div_euclid(divisor),
        Err(_) => units.div_euclid(divisor.into()).clamp(i64::MIN.into(), i64::MAX.into()) as i64,
    }
}

/// A positive number that is divided by so often that it pays to multiply by its reciprocal.
#[derive(Debug, Clone, Copy)]
pub(super) struct Divisor {
    value: i64,
    /// 2^(63 + shift) over the value, rounded up. Its error is too small to change a quotient of 63 bits.
    reciprocal: u64,
    shift: u32,
}

impl Divisor {
    pub fn new(value: i64) -> Self {
        let shift = (value as u64).next_power_of_two().ilog2();
        Self { value, reciprocal: (1_u128 << (63 + shift)).div_ceil(value as u128) as u64, shift }
    }

    /// The same as [`floor_div`].
    #[inline(always)]
    pub fn floor_div(self, units: i128) -> i64 {
        if units >> 63 != 0 {
            return signed_floor_div(units, self.value);
        }
        self.divide(units as u64) as i64
    }

    /// Of a number below 2^63.
    #[inline(always)]
    pub fn divide(self, units: u64) -> u64 {
        let product = u128::from(units << 1) * u128::from(self.reciprocal);
        (product >> 64) as u64 >> self.shift
    }
}

#[cfg(test)]
#[cfg(feature = "cli")]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn a_reciprocal_gives_the_exact_quotient_on_both_sides_of_a_multiple(
            (divisor, divisor_shift) in (1..i64::MAX, 0..64_u32),
            (units, units_shift) in (any::<i64>(), prop_oneof![Just(0), 0..64_u32]),
        ) {
            let divisor = (divisor >> divisor_shift).max(1);
            let multiple = i128::from(units >> units_shift) / i128::from(divisor) * i128::from(divisor);
            for units in [multiple - 1, multiple, multiple + 1, i64::MAX.into()] {
                prop_assert_eq!(i128::from(Divisor::new(divisor).floor_div(units)), units.div_euclid(divisor.into()));
            }
        }
    }
}
