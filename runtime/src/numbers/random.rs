//! The Mersenne Twister, seeded and drawn from as in CRuby so that the sequences agree.

use std::cell::RefCell;

use abi::object::encoding;
use abi::word::{NIL, Word};
use dashu_int::{IBig, UBig};
use rand_mt::Mt;

use super::Integer;
use super::limbs::bit_length;
use crate::export::Native;
use crate::heap::Str;
use crate::state::State;

const TWO_TO_53: f64 = (1_u64 << 53) as f64;

/// The generator behind `Kernel#rand`.
struct Shared {
    twister: Mt,
    seed: IBig,
}

thread_local! {
    /// Leaked, because a destructor would add a check to every access.
    static SHARED: RefCell<Option<&'static mut Shared>> = const { RefCell::new(None) };
}

/// A `Random`'s own state, or none for the shared one.
struct Generator(Option<State<Mt>>);

impl Generator {
    #[inline]
    fn draw<T>(self, draw: impl FnOnce(&mut Mt) -> T) -> T {
        match self.0 {
            Some(mut twister) => draw(&mut twister),
            None => with_shared(|shared| draw(&mut shared.twister)),
        }
    }
}

impl Native for Generator {
    type Raw = Word;

    unsafe fn from_raw(raw: Word) -> Self {
        // SAFETY: anything but nil came from `random_new` or `random_copy`.
        Generator((raw != NIL).then(|| unsafe { State::from_raw(raw) }))
    }

    fn into_raw(self) -> Word {
        self.0.map_or(NIL, State::into_raw)
    }
}

export!(
    fn random_new(seed: Integer) -> State<Mt> {
        State::new(seeded(&seed.view()))
    }

    fn random_copy(original: State<Mt>) -> State<Mt> {
        State::new(original.clone())
    }

    fn random_same(left: State<Mt>, right: State<Mt>) -> bool {
        *left == *right
    }

    fn random_float(generator: Generator) -> f64 {
        generator.draw(|twister| {
            let high = u64::from(twister.next_u32() >> 5);
            (high << 26 | u64::from(twister.next_u32() >> 6)) as f64 / TWO_TO_53
        })
    }

    fn random_float_inclusive(generator: Generator) -> f64 {
        generator.draw(|twister| ((u128::from(twister.next_u64()) * ((1 << 53) + 1)) >> 64) as u64 as f64 / TWO_TO_53)
    }

    fn random_up_to(generator: Generator, limit: Integer) -> Integer {
        generator.draw(|twister| match limit.as_fixnum() {
            Some(small) => i128::from(small_up_to(twister, small as u64)).into(),
            None => limit
                .with_limbs(|limit| Integer::build(false, limit.len(), |out| while !try_up_to(twister, limit, out) {})),
        })
    }

    fn random_bytes(generator: Generator, count: usize) -> Str {
        filled(count, |bytes| generator.draw(|twister| twister.fill_bytes(bytes)))
    }

    fn random_default_seed() -> Integer {
        with_shared(|shared| shared.seed.clone()).into()
    }

    fn random_reseed(seed: Integer) {
        with_shared(|shared| *shared = Shared::new(seed.view().clone()));
    }

    fn random_new_seed() -> Integer {
        new_seed().into()
    }

    fn random_system_bytes(count: usize) -> Str {
        filled(count, fill_from_system)
    }
);

impl Shared {
    fn new(seed: IBig) -> Self {
        Shared { twister: seeded(&seed), seed }
    }

    #[cold]
    fn first() -> &'static mut Self {
        Box::leak(Box::new(Shared::new(new_seed())))
    }
}

#[inline]
fn with_shared<T>(use_it: impl FnOnce(&mut Shared) -> T) -> T {
    SHARED.with_borrow_mut(|shared| use_it(shared.get_or_insert_with(Shared::first)))
}

fn new_seed() -> IBig {
    let mut bytes = [0; 16];
    fill_from_system(&mut bytes);
    UBig::from_le_bytes(&bytes).into()
}

fn fill_from_system(bytes: &mut [u8]) {
    getrandom::fill(bytes).expect("the system has no source of random bytes");
}

fn filled(count: usize, fill: impl FnOnce(&mut [u8])) -> Str {
    let string = Str::with_capacity(count, encoding::BINARY);
    string.resize(count, 0);
    fill(string.bytes_mut());
    string
}

/// The key is the seed's magnitude in 32-bit words.
fn seeded(seed: &IBig) -> Mt {
    let limbs = seed.as_sign_words().1;
    let key: Vec<u32> = (0..bit_length(limbs).div_ceil(32)).map(|index| half_limb(limbs, index)).collect();
    match key[..] {
        [] => Mt::new(0),
        [only] => Mt::new(only),
        // CRuby takes a leading 1 for a guard that preserves leading zeros.
        [ref rest @ .., 1] => Mt::new_with_key(rest.iter().copied()),
        _ => Mt::new_with_key(key),
    }
}

fn half_limb(limbs: &[u64], index: usize) -> u32 {
    (limbs[index / 2] >> (index % 2 * 32)) as u32
}

#[inline]
fn small_up_to(twister: &mut Mt, limit: u64) -> u64 {
    let mut value = [0];
    while limit != 0 && !try_up_to(twister, &[limit], &mut value) {}
    value[0]
}

/// Draws as many bits as the limit has, 32 at a time from the top, and gives up as soon as they exceed it.
#[inline(always)]
fn try_up_to(twister: &mut Mt, limit: &[u64], out: &mut [u64]) -> bool {
    let bits = bit_length(limit);
    let mut mask = u32::MAX >> (bits.wrapping_neg() % 32);
    let mut level = true;
    out.fill(0);
    for index in (0..bits.div_ceil(32)).rev() {
        let (drawn, bound) = (twister.next_u32() & mask, half_limb(limit, index));
        if level && drawn > bound {
            return false;
        }
        level &= drawn == bound;
        mask = u32::MAX;
        out[index / 2] |= u64::from(drawn) << (index % 2 * 32);
    }
    true
}
