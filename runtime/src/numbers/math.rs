//! The system's libm. Rust's own `acosh` and the like round differently from the ones that CRuby calls.

macro_rules! forward_to_libm {
    ($($name:ident => $function:ident($($param:ident: $type:ty),*);)*) => {
        unsafe extern "C" {
            $(safe fn $function($($param: $type),*) -> f64;)*
        }
        export!($(pub(super) fn $name($($param: $type),*) -> f64 { $function($($param),*) })*);
    };
}

forward_to_libm! {
    math_sin => sin(x: f64);
    math_cos => cos(x: f64);
    math_tan => tan(x: f64);
    math_asin => asin(x: f64);
    math_acos => acos(x: f64);
    math_atan => atan(x: f64);
    math_sinh => sinh(x: f64);
    math_cosh => cosh(x: f64);
    math_tanh => tanh(x: f64);
    math_asinh => asinh(x: f64);
    math_acosh => acosh(x: f64);
    math_atanh => atanh(x: f64);
    math_exp => exp(x: f64);
    math_expm1 => expm1(x: f64);
    math_log => log(x: f64);
    math_log2 => log2(x: f64);
    math_log10 => log10(x: f64);
    math_log1p => log1p(x: f64);
    math_erf => erf(x: f64);
    math_erfc => erfc(x: f64);
    math_atan2 => atan2(y: f64, x: f64);
    math_hypot => hypot(x: f64, y: f64);
    math_pow => pow(base: f64, exponent: f64);
    math_nextafter => nextafter(x: f64, toward: f64);
    math_ldexp => ldexp(fraction: f64, exponent: i32);
}

unsafe extern "C" {
    // The plain name would link to the one that Rust brings.
    #[cfg_attr(target_env = "gnu", link_name = "cbrtf64")]
    safe fn cbrt(x: f64) -> f64;
    safe fn tgamma(x: f64) -> f64;
    safe fn lgamma_r(x: f64, sign: &mut i32) -> f64;
    #[link_name = "frexp"]
    safe fn split_exponent(x: f64, exponent: &mut i32) -> f64;
}

/// The largest argument whose gamma, a factorial, is exact as a Float.
const LAST_EXACT_GAMMA: f64 = 23.0;

export!(
    fn math_cbrt(x: f64) -> f64 {
        let root = cbrt(x);
        // CRuby refines glibc's root by one step of Newton's method.
        if cfg!(target_env = "gnu") && root.is_normal() { (2.0 * root + x / root / root) / 3.0 } else { root }
    }

    fn math_gamma(x: f64) -> f64 {
        let exact = x.fract() == 0.0 && (1.0..=LAST_EXACT_GAMMA).contains(&x);
        if exact { (1..x as u32).map(f64::from).product() } else { tgamma(x) }
    }

    fn math_lgamma(x: f64) -> f64 {
        lgamma_r(x, &mut 0)
    }

    fn math_gamma_sign(x: f64) -> i32 {
        let mut sign = 1;
        lgamma_r(x, &mut sign);
        sign
    }
);

pub(super) fn frexp(x: f64) -> (f64, i32) {
    let mut exponent = 0;
    (split_exponent(x, &mut exponent), exponent)
}
