//! Strings, symbols and regular expressions.
//!
//! Offsets count bytes and lie within their string; indexes count characters. Encodings and contents are the codes
//! of [`crate::object`]. Two strings passed together have a common encoding, unless a row says what happens if not.

primitives! {
    /// An empty string, given its capacity and encoding.
    string_new(Int, Int) -> Str, Reads;
    /// The bytes between two offsets. A long tail shares its buffer.
    string_slice(Str, Int, Int) -> Str, Reads;
    string_concat(Str, Str) -> Str, Reads;
    string_repeat(Str, Int) -> Str, Reads;
    /// The string between so many characters of the padding, on the left and on the right.
    string_pad(Str, Str, Int, Int) -> Str, Reads;
    string_reverse(Str) -> Str, Reads;
    string_successor(Str) -> Str, Reads;
    /// Whether the bytes are still those of a literal or of a symbol's name.
    string_is_literal(Str) -> Bool, Reads;
    /// The program's frozen literal with the same bytes and encoding, or else the string itself.
    string_frozen_literal(Str) -> Str, External;

    // These give false, and change nothing, if the strings have no common encoding.
    string_append(Str, Str) -> Bool, Writes;
    /// As `string_append`, but US-ASCII gives way to any other encoding.
    string_interpolate(Str, Str) -> Bool, Writes;
    /// Appends the second string's bytes between two offsets.
    string_append_slice(Str, Str, Int, Int) -> Bool, Writes;
    /// Replaces the bytes between two offsets.
    string_splice(Str, Int, Int, Str) -> Bool, Writes;

    /// False if the encoding has no such character.
    string_append_codepoint(Str, Int) -> Bool, Writes;
    /// Why `string_append_codepoint` gave false.
    string_codepoint_problem(Str, Int) -> Str, Reads;
    /// Takes the second string's bytes and encoding.
    string_replace(Str, Str) -> Nil, Writes;
    /// Keeps only the bytes between two offsets.
    string_keep(Str, Int, Int) -> Nil, Writes;
    string_set_byte(Str, Int, Int) -> Nil, Writes;
    string_force_encoding(Str, Int) -> Nil, Writes;

    /// The content, which is never unknown. The string remembers it.
    string_scan(Str) -> Int, Reads;
    /// The encoding that the two would have if joined, or -1.
    string_common_encoding(Str, Str) -> Int, Reads;
    /// Says that the two have no common encoding.
    string_encoding_conflict(Str, Str) -> Str, Reads;
    /// The first offset from this one on at which no valid character starts, or -1.
    string_find_invalid(Str, Int) -> Int, Reads;
    /// The end of the invalid or unfinished character at this offset.
    string_invalid_end(Str, Int) -> Int, Reads;

    string_length(Str) -> Int, Reads;
    /// The offset of an index, which counts from the end if it is negative. -1 if it is outside the string.
    string_offset(Str, Int) -> Int, Reads;
    /// The index of an offset.
    string_position(Str, Int) -> Int, Reads;
    /// The offset so many characters after this one, or the end.
    string_advance(Str, Int, Int) -> Int, Reads;
    /// The offset one character before this one, or zero.
    string_previous(Str, Int) -> Int, Reads;
    string_is_boundary(Str, Int) -> Bool, Reads;
    /// The character at an offset, or -1 if it is invalid or the string ends there.
    string_codepoint(Str, Int) -> Int, Reads;
    string_grapheme_end(Str, Int) -> Int, Reads;

    // These take strings in any encodings.
    string_equal(Str, Str) -> Bool, Reads;
    /// -1, 0 or 1.
    string_compare(Str, Str) -> Int, Reads;
    /// Ignores the case of ASCII letters.
    string_compare_caseless(Str, Str) -> Int, Reads;
    string_hash(Str) -> Int, Reads;
    string_byte_sum(Str) -> Int, Reads;

    /// The first offset of the second string, from this one on, or -1. An invalid string is never found.
    string_find(Str, Str, Int) -> Int, Reads;
    /// The last such offset, up to this one.
    string_find_back(Str, Str, Int) -> Int, Reads;
    /// As `string_find`, but finds invalid strings too.
    string_find_bytes(Str, Str, Int) -> Int, Reads;
    /// Whether the second string is at this offset, as whole characters.
    string_holds_at(Str, Str, Int) -> Bool, Reads;
    /// The offset after the white space at this one.
    string_skip_space(Str, Int) -> Int, Reads;
    /// The offset of the next white space, or the end.
    string_skip_word(Str, Int) -> Int, Reads;
    /// The offset after leading white space and NULs.
    string_skip_padding(Str) -> Int, Reads;
    /// The offset of trailing white space and NULs.
    string_skip_padding_back(Str) -> Int, Reads;

    // A selector names characters, as "a-z" or "^aeiou" does. These take valid strings.
    /// The offset of a range that runs backwards, or -1, given whether a leading `^` negates.
    selector_reversed_range(Str, Bool) -> Int, Reads;
    selector_intersect(Str, Str) -> Str, Reads;
    string_count(Str, Str) -> Int, Reads;
    string_delete(Str, Str) -> Str, Reads;
    string_squeeze(Str, Str) -> Str, Reads;
    string_skip_selected(Str, Str) -> Int, Reads;
    string_skip_selected_back(Str, Str) -> Int, Reads;
    /// Maps one selector's characters to another's, which is not empty, and may squeeze the results.
    string_translate(Str, Str, Str, Bool) -> Str, Reads;

    /// The mapping is upper (0), lower (1), title (2) or swapped (3) case. The rules are Unicode's (0), ASCII's (1),
    /// Turkic (2) or case folding (3).
    string_map_case(Str, Int, Int) -> Str, Reads;
    /// A normal form of valid UTF-8: whether it is composed, and whether by compatibility.
    string_normalize(Str, Bool, Bool) -> Str, Reads;
    string_inspect(Str) -> Str, Reads;
    string_dump(Str) -> Str, Reads;
    /// Fills the second string with what the first is a dump of. Gives what is wrong, or an empty string.
    string_undump(Str, Str) -> Str, Writes;

    /// A new string with the symbol's name.
    symbol_name(Sym) -> Str, Reads;
    /// The string is valid.
    symbol_intern(Str) -> Sym, External;
    symbol_compare(Sym, Sym) -> Int, Reads;
    symbol_inspect(Sym) -> Str, Reads;
    /// Whether the name can stand before a colon without quotes.
    symbol_is_label(Sym) -> Bool, Reads;

    /// The key of a pattern with Ruby's option bits, or -1 if it is not valid.
    regexp_compile(Str, Int) -> Int, External;
    /// Why `regexp_compile` gave -1.
    regexp_problem(Str, Int) -> Str, Reads;
    // These take a key and its pattern.
    regexp_options(Int, Str) -> Int, Reads;
    regexp_encoding(Int, Str) -> Int, Reads;
    /// Whether CRuby would memoise it: 1 or 0, or -1 if that is not known.
    regexp_is_linear(Int, Str) -> Int, Reads;
    /// One of CRuby's remarks on its style, by index, or an empty string.
    regexp_warning(Int, Str, Int) -> Str, Reads;
    /// Offsets in which no group has matched.
    regexp_layout(Int, Str) -> Str, Reads;
    /// Matches a subject from an offset: forwards (0), only there (1) or backwards (2), within so many seconds unless
    /// that is zero. Gives the start of the match, or: -1 no match, -2 the subject is invalid or in the wrong encoding,
    /// -3 out of time, -4 the engine's limit, -5 see `regexp_refusal`.
    regexp_search(Int, Str, Str, Int, Int, Float) -> Int, External;
    /// As `regexp_search`, but the subject seems to start at the offset, which is not inside a character.
    regexp_search_rest(Int, Str, Str, Int, Int, Float) -> Int, External;
    // These describe the last search.
    regexp_match_end() -> Int, External;
    /// Where matching began, which is before the start of the match if the pattern has `\K`.
    regexp_match_attempt() -> Int, External;
    regexp_offsets() -> Str, External;
    /// What the pattern has that cannot be matched as CRuby does.
    regexp_refusal() -> Str, External;
    regexp_escape(Str) -> Str, Reads;
    // These take a pattern and its option bits.
    regexp_inspect(Str, Int) -> Str, Reads;
    regexp_to_s(Str, Int) -> Str, Reads;

    // The offsets of a match are opaque bytes. Group 0 is the whole match.
    /// The offsets of a match that has no other groups.
    match_of_span(Int, Int) -> Str, Reads;
    match_size(Str) -> Int, Reads;
    /// -1 if the group does not exist or did not match.
    match_start(Str, Int) -> Int, Reads;
    match_end(Str, Int) -> Int, Reads;
    /// If one group has a name, all but group 0 do.
    match_has_names(Str) -> Bool, Reads;
    match_group_name(Str, Int) -> Sym, Reads;
    /// The last group of this name that matched, or else the last of this name, or -1.
    match_group_named(Str, Sym) -> Int, Reads;
    /// Appends a template to the first string, filling in `\1` and the like from a subject and offsets. Gives -1,
    /// or the offset of a bad name in the template, or -2 for no common encoding.
    match_expand(Str, Str, Str, Str) -> Int, Writes;
}
