//! Attention on pairs of bfloat16 factors, of which AVX-512 BF16 multiplies twice as many.

#![expect(unsafe_code, reason = "fearless_simd has no level for AVX-512 BF16")]

use std::{
    arch::x86_64::{__m512, __m512bh, _mm512_dpbf16_ps, _mm512_reduce_ps, _mm512_scalef_ps},
    mem::transmute,
};

use fearless_simd::{Avx512, Level, f32x16, prelude::*};

use super::{
    Projections,
    head::{Head, Scratch, Words},
};

type Vector = f32x16<Avx512>;

/// Proof that the processor has AVX-512 BF16.
#[derive(Clone, Copy)]
pub(super) struct Pairs(Avx512);

impl Pairs {
    pub fn detect(level: Level) -> Option<Self> {
        level.as_avx512().filter(|_| is_x86_feature_detected!("avx512bf16")).map(Self)
    }

    pub fn attend(self, head: &Head, projections: &mut Projections, scratch: &mut Scratch) {
        // The features of `Avx512` are repeated so that its operations can be inlined.
        #[target_feature(enable = "avx512bf16,adx,aes,avx512bitalg,avx512bw,avx512cd,avx512dq")]
        #[target_feature(enable = "avx512f,avx512ifma,avx512vbmi,avx512vbmi2,avx512vl,avx512vnni")]
        #[target_feature(enable = "avx512vpopcntdq,bmi1,bmi2,cmpxchg16b,fma,fxsr,gfni,lzcnt,movbe")]
        #[target_feature(enable = "pclmulqdq,popcnt,rdrand,rdseed,sha,vaes,vpclmulqdq,xsave")]
        #[target_feature(enable = "xsavec,xsaveopt,xsaves")]
        fn enter(pairs: Pairs, head: &Head, projections: &mut Projections, scratch: &mut Scratch) {
            head.attend(pairs.0, pairs, projections, scratch);
        }
        // SAFETY: `detect` found BF16, and the `Avx512` token vouches for the other features.
        unsafe { enter(self, head, projections, scratch) }
    }
}

impl Words<Avx512> for Pairs {
    const FACTORS: usize = 2;

    #[inline(always)]
    fn pack(self, first: Vector, second: Vector) -> [Vector; 2] {
        const HALF_STEP: u32 = 0x8000;
        let low = (first.to_bits() + HALF_STEP) >> 16;
        [Vector::from_bits(low | ((second.to_bits() + HALF_STEP) & 0xffff_0000)); 2]
    }

    #[inline(always)]
    fn dot(self, sum: Vector, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves BF16, and any 512 bits are a valid `__m512bh`.
        let sum = unsafe {
            let (a, b) =
                (transmute::<__m512, __m512bh>(a.into()), transmute::<__m512, __m512bh>(b.into()));
            _mm512_dpbf16_ps(sum.into(), a, b)
        };
        sum.simd_into(self.0)
    }

    #[inline(always)]
    fn exp(self, simd: Avx512, x: Vector) -> Vector {
        const ROUND_DOWN: i32 = 1;
        let power = x * std::f32::consts::LOG2_E;
        // SAFETY: `simd` proves AVX-512 DQ.
        let fraction: Vector =
            unsafe { _mm512_reduce_ps::<ROUND_DOWN>(power.into()) }.simd_into(simd);
        // 2 to the power of the fraction, within 0.2%: bfloat16's own rounding error.
        let mantissa = fraction.mul_add(0.337_189_4, 0.657_636_3).mul_add(fraction, 1.001_724_8);
        // SAFETY: `simd` proves AVX-512 F.
        unsafe { _mm512_scalef_ps(mantissa.into(), power.max(-70.0).into()) }.simd_into(simd)
    }
}
