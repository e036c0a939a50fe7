//! What generated code and the runtime agree on: tagged words, object headers, the program image and
//! the signatures of the runtime's primitives. It holds no logic of either side.

pub mod image;
pub mod object;
pub mod primitives;
pub mod word;
