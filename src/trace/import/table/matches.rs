//! Turns the bytes that a comparison matched into their offsets.

use fearless_simd::{mask8x64, prelude::*, u8x64, u32x8};

/// Bytes that are compared at once, a bit for each.
pub const STRIDE: usize = 64;

/// For each byte, the places of its set bits.
static PLACES: [[u32; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut byte = 0;
    while byte < places.len() {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            places[byte][count] = bits.trailing_zeros();
            bits &= bits - 1;
            count += 1;
        }
        byte += 1;
    }
    places
};

/// Writes `first` plus the place of each byte that matched, and perhaps rubbish after those. Returns how many matched.
#[inline(always)]
pub fn write_matches<S: Simd>(simd: S, first: u32, matches: mask8x64<S>, room: &mut [u32]) -> usize {
    // Only AVX-512 has an instruction to compress. Imitating it is slower than the table.
    let can_compress = cfg_select! {
        target_arch = "x86_64" => simd.level().as_avx512().is_some(),
        _ => false,
    };
    let room = &mut room[..STRIDE];
    if can_compress { by_compressing(simd, first, matches, room) } else { by_table(simd, first, matches, room) }
}

#[inline(always)]
fn by_compressing<S: Simd>(simd: S, first: u32, matches: mask8x64<S>, room: &mut [u32]) -> usize {
    let count = matches.to_bitmask().count_ones() as usize;
    let (low, high) = u8x64::from_fn(simd, |place| place as u8).compress(matches).widen();
    let ((a, b), (c, d)) = (low.widen(), high.widen());
    let (room, _) = room.as_chunks_mut();
    (a + first).store_array(&mut room[0]);
    if count > room[0].len() {
        (b + first).store_array(&mut room[1]);
        (c + first).store_array(&mut room[2]);
        (d + first).store_array(&mut room[3]);
    }
    count
}

#[inline(always)]
fn by_table<S: Simd>(simd: S, first: u32, matches: mask8x64<S>, room: &mut [u32]) -> usize {
    let mut count = 0;
    let mut firsts = u32x8::splat(simd, first);
    for byte in matches.to_bitmask().to_le_bytes() {
        let offsets = firsts + u32x8::load_array_ref(simd, &PLACES[usize::from(byte)]);
        offsets.store_slice(&mut room[count..count + 8]);
        count += byte.count_ones() as usize;
        firsts += 8;
    }
    count
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, simd_levels};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn both_ways_give_the_offset_of_each_match(
            bits in prop_oneof![any::<u64>(), any::<[u64; 3]>().prop_map(|[a, b, c]| a & b & c), Just(0), Just(u64::MAX)],
        ) {
            let expected: Vec<u32> = (0..64).filter(|place| bits >> place & 1 == 1).map(|place| 1000 + place).collect();
            for level in simd_levels() {
                let mut room = [0; STRIDE];
                let count = dispatch!(level, simd => by_table(simd, 1000, mask8x64::from_bitmask(simd, bits), &mut room));
                prop_assert_eq!(&room[..count], &expected);
                room.fill(0);
                let count = dispatch!(level, simd => by_compressing(simd, 1000, mask8x64::from_bitmask(simd, bits), &mut room));
                prop_assert_eq!(&room[..count], &expected);
            }
        }
    }
}
