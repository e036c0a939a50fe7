//! Message digests. A state is kept serialised, so that the prelude can copy it as it does any string.

use abi::object::encoding;
use sha2::digest::Digest;
use sha2::digest::common::hazmat::SerializableState;

use crate::heap::Str;

macro_rules! by_algorithm {
    ($algorithm:expr, $function:ident $arguments:tt) => {
        match $algorithm {
            0 => $function::<md5::Md5> $arguments,
            1 => $function::<ripemd::Ripemd160> $arguments,
            2 => $function::<sha1::Sha1> $arguments,
            3 => $function::<sha2::Sha256> $arguments,
            4 => $function::<sha2::Sha384> $arguments,
            _ => $function::<sha2::Sha512> $arguments,
        }
    };
}

export!(
    fn digest_update(algorithm: u8, state: Str, message: Str) {
        by_algorithm!(algorithm, update(state, message.bytes()));
    }

    fn digest_finish(algorithm: u8, state: Str) -> Str {
        by_algorithm!(algorithm, finish(state))
    }
);

fn update<D: Digest + SerializableState>(state: Str, message: &[u8]) {
    let saved = restored::<D>(state).chain_update(message).serialize();
    state.resize(0, 0);
    state.append(&saved);
}

fn finish<D: Digest + SerializableState>(state: Str) -> Str {
    Str::new(&restored::<D>(state).finalize(), encoding::BINARY)
}

fn restored<D: Digest + SerializableState>(state: Str) -> D {
    if state.is_empty() {
        return D::new();
    }
    state.bytes().try_into().ok().and_then(|saved| D::deserialize(saved).ok()).expect("`update` wrote it")
}
