//! Integers, Floats and random numbers.
