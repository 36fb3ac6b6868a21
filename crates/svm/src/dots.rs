//! Exact integer dot products of a few rows with a panel, kept in registers throughout.

use fearless_simd::Level;

use crate::points::{Line, PANEL, Pair};

/// The most rows that one call takes.
pub const TILE: usize = 6;

/// The dot product of each of `rows` with each point of a panel.
#[inline(always)]
pub fn dots<const N: usize>(
    level: Level,
    rows: [&[Pair]; N],
    lines: &[Line],
    out: &mut [[i32; PANEL]; N],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = level.as_avx512() {
        return x86::avx512(simd, rows, lines, out);
    } else if let Some(simd) = level.as_avx2() {
        return x86::avx2(simd, rows, lines, out);
    }
    let _ = level;
    for (row, out) in rows.into_iter().zip(out) {
        *out = portable(row, lines);
    }
}

#[inline(always)]
fn portable(row: &[Pair], lines: &[Line]) -> [i32; PANEL] {
    let mut sums = [0i32; PANEL];
    for (ours, line) in row.iter().zip(lines) {
        for (sum, theirs) in sums.iter_mut().zip(&line.0) {
            let product = |half: usize| i32::from(ours[half]) * i32::from(theirs[half]);
            *sum = sum.wrapping_add(product(0)).wrapping_add(product(1));
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::must_cast as cast;

    use super::{Line, PANEL, Pair};

    fearless_simd::kernel!(
        pub fn avx512<const N: usize>(
            simd: Avx512,
            rows: [&[Pair]; N],
            lines: &[Line],
            out: &mut [[i32; PANEL]; N],
        ) {
            assert!(rows.iter().all(|row| row.len() == lines.len()));
            let mut sums = [[_mm512_setzero_si512(); 4]; N];
            for (depth, line) in lines.iter().enumerate() {
                let theirs: [__m512i; 4] = cast(line.0);
                for row in 0..N {
                    let ours = _mm512_set1_epi32(cast(rows[row][depth]));
                    for (sum, theirs) in sums[row].iter_mut().zip(theirs) {
                        *sum = _mm512_dpwssd_epi32(*sum, ours, theirs);
                    }
                }
            }
            for row in 0..N {
                out[row] = cast(sums[row]);
            }
        }
    );

    fearless_simd::kernel!(
        pub fn avx2<const N: usize>(
            simd: Avx2,
            rows: [&[Pair]; N],
            lines: &[Line],
            out: &mut [[i32; PANEL]; N],
        ) {
            assert!(rows.iter().all(|row| row.len() == lines.len()));
            for quarter in 0..4 {
                let mut sums = [[_mm256_setzero_si256(); 2]; N];
                for (depth, line) in lines.iter().enumerate() {
                    let theirs: [__m256i; 2] = cast(line.0.as_chunks::<16>().0[quarter]);
                    for row in 0..N {
                        let ours = _mm256_set1_epi32(cast(rows[row][depth]));
                        for (sum, theirs) in sums[row].iter_mut().zip(theirs) {
                            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(ours, theirs));
                        }
                    }
                }
                for row in 0..N {
                    out[row].as_chunks_mut::<16>().0[quarter] = cast(sums[row]);
                }
            }
        }
    );
}

#[test]
fn every_level_gives_the_exact_products() {
    let value = |point: usize, at: usize| ((point * 7919 + at * 104_729) % 8001) as i16 - 4000;
    let pair = |point: usize, depth: usize| [value(point, 2 * depth), value(point, 2 * depth + 1)];
    let lines = Vec::from_iter((0..9).map(|at| Line(std::array::from_fn(|lane| pair(lane, at)))));
    let rows: [[Pair; 9]; TILE] =
        std::array::from_fn(|row| std::array::from_fn(|at| pair(row + 99, at)));
    let dot = |a, b| (0..18).map(|at| i32::from(value(a, at)) * i32::from(value(b, at))).sum();
    let expected: [[i32; PANEL]; TILE] =
        std::array::from_fn(|row| std::array::from_fn(|lane| dot(row + 99, lane)));
    for (name, level) in plastiloc_core::simd::levels() {
        let mut products = [[0; PANEL]; TILE];
        dots(level, rows.each_ref().map(|row| &row[..]), &lines, &mut products);
        assert_eq!(products, expected, "{name}");
    }
}
