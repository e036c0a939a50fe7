//! Paths as text, by Ruby's rules, which differ from `std::path` over trailing slashes and dots.

use memchr::memrchr;

use crate::heap::Str;

export!(
    fn path_basename(path: Str, suffix: Str) -> Str {
        Str::new(basename(path.bytes(), suffix.bytes()), path.encoding())
    }

    fn path_dirname(path: Str) -> Str {
        Str::new(dirname(path.bytes()), path.encoding())
    }

    fn path_extension(path: Str) -> Str {
        Str::new(extension(basename(path.bytes(), b"")), path.encoding())
    }

    fn path_append(path: Str, part: Str) {
        if part.bytes().starts_with(b"/") {
            path.resize(without_trailing_slashes(path.bytes()).len(), 0);
        } else if !path.bytes().ends_with(b"/") {
            path.append(b"/");
        }
        path.append(part.bytes());
    }

    fn path_normalize(path: Str) -> Str {
        Str::new(&normalize(path.bytes()), path.encoding())
    }
);

fn basename<'a>(path: &'a [u8], suffix: &[u8]) -> &'a [u8] {
    let trimmed = without_trailing_slashes(path);
    if trimmed.is_empty() {
        return &path[..path.len().min(1)];
    }
    let name = &trimmed[memrchr(b'/', trimmed).map_or(0, |slash| slash + 1)..];
    let suffix = if suffix == b".*" { extension(name) } else { suffix };
    name.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

fn dirname(path: &[u8]) -> &[u8] {
    let path = &path[leading(b'/', path).saturating_sub(1)..];
    let trimmed = without_trailing_slashes(path);
    match without_trailing_slashes(&trimmed[..memrchr(b'/', trimmed).unwrap_or(0)]) {
        [] if path.starts_with(b"/") => b"/",
        [] => b".",
        parent => parent,
    }
}

fn extension(name: &[u8]) -> &[u8] {
    let name = &name[leading(b'.', name)..];
    &name[memrchr(b'.', name).unwrap_or(name.len())..]
}

/// Keeps the leading slashes, however many.
fn normalize(path: &[u8]) -> Vec<u8> {
    let (root, rest) = path.split_at(leading(b'/', path));
    let mut names = Vec::new();
    for name in rest.split(|&byte| byte == b'/') {
        match name {
            b"" | b"." => {}
            b".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    [root, &names.join(&b'/')].concat()
}

fn leading(wanted: u8, bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == wanted).count()
}

fn without_trailing_slashes(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)]
}
