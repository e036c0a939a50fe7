//! The program's static data, gathered during lowering, and the tables that describe it to the runtime.

use crate::llvm::{Datum, Unit};
use crate::lower::Program;
use crate::repr::{Repr, Storage, WORD};
use abi::image::{Frame, LayoutKind};
use abi::object::{Header, Sequence, content, layout};
use abi::word::{self, Word};
use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use ir::executable::Place;
use ir::function::Text;
use ir::source::Sources;
use ir::{Executable, GlobalId, Member, Name, Scalar, Site};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::mem::offset_of;
use std::rc::Rc;

pub const IMAGE: &str = "y2l_image";
pub const ENTRY: &str = "y2l_entry";
pub const TEXT: &str = "y2l_text";
pub const FROZEN_STRINGS: &str = "y2l_strings";
/// A header that belongs to no layout, then the boxed `0.0`.
pub const FIXED_OBJECTS: &str = "y2l_objects";
pub const ZERO_OFFSET: i64 = WORD;
/// Traced globals come first.
pub const GLOBALS: &str = "y2l_globals";
pub const CALL_SITES: &str = "y2l_call_sites";

pub struct Image<'a> {
    executable: &'a Executable,
    sources: &'a Sources,
    text: Vec<u8>,
    text_offsets: FxHashMap<Vec<u8>, u32>,
    symbols: IndexSet<Name, FxBuildHasher>,
    frozen_strings: IndexSet<Rc<Text>, FxBuildHasher>,
    frames: IndexSet<[u32; size_of::<Frame>() / 4], FxBuildHasher>,
    frame_numbers: FxHashMap<Site, u32>,
    globals: Vec<GlobalId>,
    global_offsets: SecondaryMap<GlobalId, i64>,
}

/// The first word of a new object.
pub fn header(layout: u32) -> i64 {
    layout.into()
}

pub fn string_header(text: &Text, is_frozen: bool) -> i64 {
    let known = if text.bytes.is_ascii() { content::ASCII } else { content::UNKNOWN };
    let bytes = [
        (offset_of!(Header, frozen), is_frozen.into()),
        (offset_of!(Header, encoding), text.encoding),
        (offset_of!(Header, content), known),
    ];
    bytes.into_iter().fold(header(layout::STRING), |word, (offset, byte)| word | i64::from(byte) << (8 * offset))
}

impl<'a> Image<'a> {
    pub fn new(executable: &'a Executable, sources: &'a Sources) -> Image<'a> {
        let mut globals: Vec<GlobalId> = executable.globals.keys().collect();
        globals.sort_by_key(|&global| Storage::of(executable, Place::Global(global)));
        let mut global_offsets = SecondaryMap::new();
        globals.iter().zip(0..).for_each(|(&global, position)| global_offsets[global] = position * WORD);
        Image {
            executable,
            sources,
            text: Vec::new(),
            text_offsets: FxHashMap::default(),
            symbols: IndexSet::default(),
            frozen_strings: IndexSet::default(),
            frames: IndexSet::default(),
            frame_numbers: FxHashMap::default(),
            globals,
            global_offsets,
        }
    }

    pub fn global_offset(&self, global: GlobalId) -> i64 {
        self.global_offsets[global]
    }

    /// Where the bytes are in [`TEXT`].
    pub fn text_offset(&mut self, bytes: &[u8]) -> u32 {
        *self.text_offsets.entry(bytes.into()).or_insert_with(|| {
            self.text.extend(bytes);
            (self.text.len() - bytes.len()) as u32
        })
    }

    fn text(&mut self, text: &str) -> [u32; 2] {
        [self.text_offset(text.as_bytes()), text.len() as u32]
    }

    /// Where the string is in [`FROZEN_STRINGS`].
    pub fn frozen_string(&mut self, text: &Rc<Text>) -> i64 {
        (self.frozen_strings.insert_full(text.clone()).0 * size_of::<Sequence>()) as i64
    }

    /// The word for a single-valued member other than a Float.
    pub fn word(&mut self, member: Member) -> Word {
        match member {
            Member::Scalar(Scalar::Integer(value)) => (value << 1) as Word,
            Member::Scalar(Scalar::Symbol(name)) => word::symbol(self.symbols.insert_full(name).0 as u32),
            Member::Module(module) => word::module(module.as_u32()),
            Member::True => word::TRUE,
            Member::False => word::FALSE,
            Member::Nil => word::NIL,
            Member::Unset => word::UNSET,
            other => unreachable!("{other:?} has no one word"),
        }
    }

    /// The bits of a member among unboxed Floats.
    pub fn float_bits(member: Member) -> u64 {
        match member {
            Member::Scalar(Scalar::FloatBits(bits)) => bits,
            Member::Unset => word::FLOAT_UNSET,
            _ => word::FLOAT_NIL,
        }
    }

    /// The number of the frame that backtraces show for a site.
    pub fn frame(&mut self, site: Site) -> u32 {
        if site == Site::HIDDEN {
            return Frame::OUTERMOST;
        }
        if let Some(&known) = self.frame_numbers.get(&site) {
            return known;
        }
        let data = self.executable.sites[site];
        let caller = data.caller.map_or(Frame::OUTERMOST, |caller| self.frame(caller));
        let in_prelude = ("", if data.dispatches { Frame::DISPATCHES } else { 0 });
        let (file, line) = data
            .span
            .map_or(in_prelude, |span| (&self.sources[span.file].name, self.sources[span.file].line(span.start)));
        let ([file, file_length], [label, label_length]) =
            (self.text(file), self.text(&self.executable.names[data.label]));
        let number = self.frames.insert_full([file, file_length, label, label_length, line, caller]).0 as u32;
        self.frame_numbers.insert(site, number);
        number
    }

    /// Defines all the data, and `main`. Nothing can be added afterwards.
    pub fn define(&mut self, program: &Program, unit: &mut Unit) {
        crate::lower::entry(program, self, unit);
        let traced_globals = self.define_globals(unit);
        let frozen_strings = self.frozen_strings.len();
        self.define_objects(unit);

        let fixed = (0..layout::FIRST_FREE).map(|number| match number {
            layout::STRING => [LayoutKind::PlainSequence as u32, 1],
            _ => [LayoutKind::Fields as u32, 0],
        });
        let own = program.shapes.values().map(|shape| [shape.description.kind as u32, shape.description.size]);
        let layouts: Vec<u32> = fixed.chain(own).flatten().collect();
        let symbols: Vec<u32> =
            self.symbols.clone().into_iter().flat_map(|name| self.text(&self.executable.names[name])).collect();
        let frames: Vec<u32> = self.frames.iter().flatten().copied().collect();

        let range =
            |name: &str, length: usize| [Datum::Address(name.into(), 0), Datum::Address(name.into(), length as i64)];
        let table = |name: &str, bytes: Vec<u8>| {
            let range = range(name, bytes.len());
            unit.define_data(name, &[Datum::Bytes(bytes)], false);
            range
        };
        let bytes = |numbers: Vec<u32>| numbers.into_iter().flat_map(u32::to_ne_bytes).collect();
        let tables = [
            table("y2l_layouts", bytes(layouts)),
            range(GLOBALS, traced_globals * WORD as usize),
            table("y2l_symbols", bytes(symbols)),
            table("y2l_frames", bytes(frames)),
            ["start", "stop"].map(|end| Datum::Address(format!("__{end}_{CALL_SITES}"), 0)),
            table(TEXT, std::mem::take(&mut self.text)),
            range(FROZEN_STRINGS, frozen_strings * size_of::<Sequence>()),
        ];
        let image: Vec<Datum> =
            std::iter::once(Datum::Address(ENTRY.into(), 0)).chain(tables.into_iter().flatten()).collect();
        unit.define_data(IMAGE, &image, false);
    }

    /// Gives the number of traced ones.
    fn define_globals(&mut self, unit: &mut Unit) -> usize {
        let types = &self.executable.types;
        let globals: Vec<_> = self.globals.iter().map(|&global| self.executable.globals[global]).collect();
        let initial = |global: &ir::executable::Global| match (global.initial, Repr::of(types, global.ty)) {
            (None, _) | (_, Repr::Void) => 0,
            (Some(member), Repr::Float) => Image::float_bits(member),
            (Some(member), _) => self.word(member),
        };
        unit.define_data(
            GLOBALS,
            &[Datum::Bytes(globals.iter().map(initial).flat_map(u64::to_le_bytes).collect())],
            true,
        );
        self.globals
            .iter()
            .filter(|&&global| Storage::of(self.executable, Place::Global(global)) == Storage::Traced)
            .count()
    }

    fn define_objects(&mut self, unit: &mut Unit) {
        unit.define_data(FIXED_OBJECTS, &[header(u32::MAX), header(layout::FLOAT), 0].map(Datum::Word), false);
        let strings = std::mem::take(&mut self.frozen_strings);
        let string = |text: Rc<Text>| {
            let data = Datum::Address(TEXT.into(), self.text_offset(&text.bytes).into());
            [Datum::Word(string_header(&text, true)), Datum::Word(text.bytes.len() as i64), data, Datum::Word(0)]
        };
        let strings: Vec<Datum> = strings.into_iter().flat_map(string).collect();
        // A string remembers what is known of its content, even when it is frozen.
        unit.define_data(FROZEN_STRINGS, &strings, true);
    }
}
