//! Run-time choice of the SIMD level.
//!
//! Kernels are generic over `fearless_simd::Simd` and entered through
//! `fearless_simd::dispatch!(level(), simd => kernel(simd, …))`.

use std::sync::LazyLock;

use fearless_simd::{Level, prelude::*};

/// The level that kernels run on: the processor's best, or the one named by the environment
/// variable `PLASTILOC_SIMD` (a name from [`levels`]) if the processor has it.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let wanted = std::env::var("PLASTILOC_SIMD").unwrap_or_default();
        let named = levels().into_iter().find(|(name, _)| *name == wanted);
        named.map_or_else(Level::new, |(_, level)| level)
    });
    *LEVEL
}

/// Every level that this processor runs, by name, the best first.
pub fn levels() -> Vec<(&'static str, Level)> {
    let mut levels = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let best = Level::new();
        levels.extend(best.as_avx512().map(|simd| ("avx512", Level::Avx512(simd))));
        levels.extend(best.as_avx2().map(|simd| ("avx2", Level::Avx2(simd))));
        levels.extend(best.as_sse4_2().map(|simd| ("sse4.2", Level::Sse4_2(simd))));
    }
    levels.push(("baseline", Level::baseline()));
    levels
}

/// e to the power of each lane, with a relative error below 3e-7. Arguments are held within ±87,
/// so the result is always a normal number.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Adding 1.5 · 2²³ rounds to an integer and leaves it in the low bits of the float.
    const ROUNDER: f32 = 12_582_912.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;
    let x = x.max(S::f32s::splat(simd, -87.0)).min(S::f32s::splat(simd, 87.0));
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let power = shifted - ROUNDER;
    let rest = power.mul_add(-LN_2_LOW, power.mul_add(-LN_2_HIGH, x));
    let mut series = S::f32s::splat(simd, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    (series.bitcast::<S::u32s>() + (shifted.bitcast::<S::u32s>() << 23)).bitcast()
}

#[test]
fn exp_matches_the_standard_library_on_every_level() {
    #[inline(always)]
    fn first_lane<S: Simd>(simd: S, x: f32) -> f32 {
        exp(simd, S::f32s::splat(simd, x))[0]
    }
    for (name, level) in levels() {
        for x in (-8600..8600).map(|step| step as f32 / 100.0) {
            let ours = fearless_simd::dispatch!(level, simd => first_lane(simd, x));
            assert!((f64::from(ours) / f64::from(x).exp() - 1.0).abs() < 3e-7, "{name} at {x}");
        }
    }
}
