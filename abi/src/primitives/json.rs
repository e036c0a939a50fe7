//! Reading and writing JSON.
//!
//! A document is first checked and cut into a *tape* of tokens, from which the prelude builds values. A token's low
//! four bits are its kind and the rest are a number. `runtime/src/json/tape.rs` lists the kinds.

primitives! {
    /// The tape of a source, given the deepest nesting or zero, and whether to allow NaN and the infinities, a
    /// trailing comma, and control characters in strings. The last says that every Float must keep its text.
    json_scan(Str, Int, Bool, Bool, Bool, Bool) -> Str, External;
    json_next(Str) -> Int, External;
    /// The value after the token of a short Float.
    json_short_float(Str) -> Float, External;
    /// What is wrong, after the token that says something is.
    json_complaint(Str) -> Str, External;
    // These take the tape and its source. One of them must follow each token that has a text.
    json_text(Str, Str) -> Str, External;
    json_float(Str, Str) -> Float, External;
    // Where CRuby's messages say that an offset is.
    json_line(Str, Int) -> Int, Reads;
    json_column(Str, Int) -> Int, Reads;

    // These append to the first string, whatever its encoding.
    json_write(Str, Str) -> Nil, Writes;
    json_write_byte(Str, Int) -> Nil, Writes;
    /// The second string, and then the third so many times.
    json_write_margin(Str, Str, Str, Int) -> Nil, Writes;
    json_write_integer(Str, Int) -> Nil, Writes;
    /// The Float is finite.
    json_write_float(Str, Float) -> Nil, Writes;
    /// Quotes a string, given whether to escape what would end a script, and all that is not ASCII. False, with
    /// nothing done, unless it is ASCII or valid UTF-8.
    json_write_string(Str, Str, Bool, Bool) -> Bool, Writes;
    /// As `json_write_string`, but false unless the name is ASCII.
    json_write_symbol(Str, Sym, Bool) -> Bool, Writes;
}
