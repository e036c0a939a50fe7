use std::cell::Cell;
use std::hint::black_box;
use std::slice;

use abi::image::{Layout, LayoutKind};
use abi::object::{Sequence, encoding, layout};
use abi::word::NIL;

use super::sequence::y2l_array_reserve;
use super::*;

const PAIR: u32 = layout::FIRST_FREE;
const ARRAY: u32 = PAIR + 1;
const LEAF: Layout = Layout { kind: LayoutKind::Fields, size: 0 };
const LAYOUTS: &[Layout] = &[
    LEAF,
    LEAF,
    Layout { kind: LayoutKind::PlainSequence, size: 1 },
    LEAF,
    LEAF,
    Layout { kind: LayoutKind::Fields, size: 2 },
    Layout { kind: LayoutKind::WordSequence, size: 8 },
];
const MEGABYTE: usize = 1 << 20;

/// Runs `program` with the collector on, and gives it some global variables.
fn run(stress_interval: Option<usize>, program: fn(&[Cell<Word>])) {
    let globals = vec![Cell::new(NIL); 32];
    let stack_base = black_box(&raw const globals) as usize;
    let mutator = Mutator { layouts: LAYOUTS, globals: &raw const globals[..] as *const [Word], stack_base };
    // SAFETY: the program runs in frames below this one, and builds its objects with the functions here.
    unsafe { attach(mutator, stress_interval) };
    black_box(program)(&globals);
}

fn pair(left: Word, right: Word) -> Word {
    let pair = tag(allocate(3, PAIR));
    fields(pair).copy_from_slice(&[left, right]);
    pair
}

fn fields<'a>(pair: Word) -> &'a mut [Word] {
    // SAFETY: a pair has two words after its header.
    unsafe { slice::from_raw_parts_mut(untag(pair).add(1).cast(), 2) }
}

fn set_left(pair: Word, value: Word) {
    fields(pair)[0] = value;
    // SAFETY: the pair is live.
    unsafe { write_barrier(untag(pair)) };
}

fn array() -> Word {
    let cell = allocate(4, ARRAY).cast::<Sequence>();
    // SAFETY: the cell is new and holds a sequence.
    unsafe { ((*cell).length, (*cell).data, (*cell).capacity) = (0, cell.add(1).cast(), 0) };
    tag(cell.cast())
}

fn elements<'a>(array: Word) -> &'a [Word] {
    // SAFETY: the array is live.
    unsafe { trace::references(untag(array) as usize, LAYOUTS).words }
}

fn push(array: Word, value: Word) {
    let sequence = untag(array).cast::<Sequence>();
    // SAFETY: the array is live, and has room once it is reserved.
    unsafe {
        y2l_array_reserve(array, (*sequence).length + 1);
        (*sequence).data.cast::<Word>().add((*sequence).length).write(value);
        (*sequence).length += 1;
        write_barrier(untag(array));
    }
}

fn text(bytes: &[u8]) -> Word {
    Str::new(bytes, encoding::BINARY).word()
}

fn string(word: Word) -> Str {
    // SAFETY: the tests pass only live strings.
    unsafe { Str::from_word(word) }
}

/// Makes a value in frames that are then wiped, so that only the result refers to the heap.
fn isolated<T>(make: fn() -> T) -> T {
    let value = black_box(make)();
    black_box(|| _ = black_box([0_usize; 4096]))();
    value
}

fn churn(pairs: usize) {
    (0..pairs).for_each(|_| _ = black_box(pair(NIL, NIL)));
}

#[test]
fn a_long_list_survives_without_recursion() {
    run(None, |globals| {
        (0..300_000).for_each(|number| globals[0].set(pair(number << 1, globals[0].get())));
        collect(Collection::Major);
        churn(100_000);
        let nodes = std::iter::successors(Some(globals[0].get()), |&node| Some(fields(node)[1]).filter(|&n| n != NIL));
        assert!(nodes.map(|node| fields(node)[0] >> 1).eq((0..300_000).rev()));
    });
}

#[test]
fn garbage_does_not_grow_the_heap() {
    run(None, |_| {
        churn(500_000);
        (0..200).for_each(|_| _ = black_box(Str::with_capacity(200_000, encoding::BINARY)));
        assert!(with_heap(|heap| heap.space.pages.bounds().len()) < 8 * MEGABYTE);
    });
}

#[test]
fn dead_memory_goes_back_to_the_system() {
    run(None, |globals| {
        globals.iter().for_each(|global| global.set(Str::with_capacity(MEGABYTE, encoding::BINARY).word()));
        assert!(with_heap(|heap| heap.space.pages.held_bytes()) > 32 * MEGABYTE);
        globals.iter().for_each(|global| global.set(NIL));
        collect(Collection::Major);
        assert!(with_heap(|heap| heap.space.pages.held_bytes()) < 8 * MEGABYTE);
    });
}

#[test]
fn a_pointer_into_or_just_past_a_buffer_keeps_it() {
    run(Some(1), |_| {
        let inside = isolated(|| string(text(&[7; 1000])).data() as usize + 500);
        let past = isolated(|| {
            let string = string(text(&[9; 1016]));
            assert_eq!(string.capacity(), 1016);
            string.data() as usize + 1016
        });
        (0..20).for_each(|_| _ = text(&[0; 1000]));
        // SAFETY: both buffers are still allocated, unless the collector is wrong.
        let bytes = unsafe { (*(black_box(inside) as *const u8), *(black_box(past) as *const u8).sub(1)) };
        assert_eq!(bytes, (7, 9));
    });
}

#[test]
fn an_arrays_storage_alone_keeps_its_elements() {
    run(Some(1), |_| {
        let elements = isolated(|| {
            let array = array();
            (0..20).for_each(|byte| push(array, text(&[byte])));
            elements(array)
        });
        churn(20);
        assert!(elements.iter().map(|&word| string(word).bytes()[0]).eq(0..20));
    });
}

#[test]
fn a_pointer_to_the_unused_part_of_a_run_is_not_an_object() {
    run(None, |_| {
        let unused = untag(pair(NIL, NIL)) as usize + 10 * 3 * WORD;
        // SAFETY: the cell is in a run of the heap, and not handed out.
        unsafe { (unused as *mut u8).write_bytes(0xff, 3 * WORD) };
        collect(Collection::Minor);
        assert!(!with_heap(|heap| heap.space.marks.contains(black_box(unused))));
    });
}

#[test]
fn static_objects_and_bytes_are_left_alone() {
    static OUTSIDE: [Word; 2] = [Word::MAX; 2];
    run(Some(1), |globals| {
        let borrowed = Str::from_static(b"static", encoding::UTF_8);
        globals[0].set(pair(tag(OUTSIDE.as_ptr() as *mut _), borrowed.word()));
        churn(20);
        borrowed.append(b" no more");
        churn(20);
        assert_eq!(string(fields(globals[0].get())[1]).bytes(), b"static no more");
    });
}

#[test]
fn a_large_string_grows_in_place() {
    run(None, |_| {
        let string = string(text(&[1; 100_000]));
        let data = string.data();
        string.resize(3 * MEGABYTE, 2);
        collect(Collection::Major);
        churn(50_000);
        assert_eq!(string.data(), data);
        assert!(
            string.bytes()[..100_000] == [1; 100_000] && string.bytes()[100_000..] == vec![2; string.len() - 100_000]
        );
    });
}

#[test]
#[should_panic(expected = "missing write barrier")]
fn stress_catches_a_store_without_a_barrier() {
    run(Some(1), |globals| {
        globals[0].set(pair(NIL, NIL));
        let young = pair(NIL, NIL);
        fields(globals[0].get())[0] = young;
        churn(1);
    });
}

/// Each global is a pair of a string and an array of strings, changed at random beside a model.
fn mutate_at_random(globals: &[Cell<Word>]) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut model = vec![(Vec::new(), Vec::new()); globals.len()];
    globals.iter().for_each(|global| global.set(pair(text(b""), array())));
    for _ in 0..6000 {
        let slot = random.usize(..globals.len());
        let (holder, (name, items)) = (globals[slot].get(), &mut model[slot]);
        let max_length = 1 << random.u32(..17);
        let bytes = vec![random.u8(..); random.usize(..max_length)];
        match random.u8(..20) {
            0 => {
                globals[slot].set(pair(fields(holder)[0], array()));
                items.clear();
            }
            1..5 => {
                set_left(holder, text(&bytes));
                *name = bytes;
            }
            5..10 => {
                string(fields(holder)[0]).append(&bytes);
                name.extend(bytes);
            }
            _ => {
                push(fields(holder)[1], text(&bytes));
                items.push(bytes);
            }
        }
    }
    for (global, (name, items)) in globals.iter().zip(model) {
        assert!(string(fields(global.get())[0]).bytes() == name);
        assert!(elements(fields(global.get())[1]).iter().map(|&item| string(item).bytes()).eq(&items));
    }
    assert!(statistics().minor_collections > 0 && statistics().major_collections > 0);
}

#[test]
fn random_mutation_agrees_with_a_model() {
    run(None, mutate_at_random);
}

#[test]
fn random_mutation_agrees_with_a_model_under_stress() {
    run(Some(3), mutate_at_random);
}
