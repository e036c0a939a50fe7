//! The library that every compiled program links: the collector and the primitives of [`abi::primitives`].
//!
//! It knows nothing of Ruby's method names and never calls Ruby code. A program has one thread, so
//! state lives in `thread_local!`s, which also keeps unit tests apart.

#![allow(unsafe_code)]

#[macro_use]
mod export;

mod digest;
pub mod heap;
mod json;
pub mod numbers;
mod state;
pub mod system;
pub mod text;
mod zlib;
