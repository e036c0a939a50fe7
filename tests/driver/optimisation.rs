//! Each optimisation where it must happen, and where it must not. `corpus/optimiser/` shows that the results are right.

use crate::Sandbox;

/// The optimised IR of a method named `kernel` that is called in a loop, with the remarks about it.
struct Kernel(String);

impl Kernel {
    /// `$n` is an Integer of which nothing is known.
    fn of(source: &str, arguments: &str) -> Kernel {
        let program = format!("{source}\n$n = ARGV[0].to_i\n3.times {{ p kernel({arguments}) }}\np $kept\n");
        let ir = Sandbox::with_main(program).output(&["--verify", "--emit=ir", "main.rb"]);
        let is_kernel = |text: &&str| text.lines().next().unwrap().contains("#kernel\"");
        let remarks = ir.lines().filter(|line| line.starts_with("remark")).filter(is_kernel);
        Kernel(remarks.chain(ir.split("\nfunction ").skip(1).filter(is_kernel)).collect::<Vec<_>>().join("\n"))
    }

    /// It is made recursive, so that it is not inlined.
    fn with_body(body: &str, params: &str, arguments: &str) -> Kernel {
        let again = format!("kernel({params}) if $stop");
        Kernel::of(
            &format!("Point = Struct.new(:x, :y)\n$stop = ARGV[1]\ndef kernel({params})\n{again}\n{body}\nend"),
            arguments,
        )
    }

    fn of_integer(body: &str) -> Kernel {
        Kernel::with_body(body, "n", "$n")
    }

    fn of_arrays(body: &str) -> Kernel {
        Kernel::with_body(body, "a, b", "Array.new($n, 1.5), Array.new($n, 2.5)")
    }

    #[track_caller]
    fn has(self, text: &str) -> Kernel {
        assert!(self.0.contains(text), "no {text:?} in\n{}", self.0);
        self
    }

    #[track_caller]
    fn lacks(self, text: &str) -> Kernel {
        assert!(!self.0.contains(text), "{text:?} in\n{}", self.0);
        self
    }
}

#[test]
fn a_block_is_inlined_and_a_recursive_method_is_not() {
    Kernel::of_integer("total = 0; n.times { |i| total ^= i }; total").lacks("Integer#times").lacks("cell");
    Kernel::of_integer("n < 2 ? n : kernel(n - 1) * 2").has("Inline missed, Recursive");
}

#[test]
fn a_base_case_is_inlined_unless_it_has_effects() {
    Kernel::of("def kernel(n) = n < 2 ? n : kernel(n - 1) + kernel(n - 2)", "$n").has("InlineBaseCase done");
    Kernel::of("def kernel(n) = ($kept = n) < 2 ? n : kernel(n - 1) + 1", "$n")
        .has("InlineBaseCase missed, NoCheapBaseCase");
}

#[test]
fn recursion_is_unrolled_and_versioned_unless_it_loops() {
    let plain = Kernel::of("def kernel(n) = n < 2 ? n : kernel(n - 1) + kernel(n - 2)", "$n");
    plain.has("UnrollRecursion done").has("VersionRecursion done");
    let looping = Kernel::of_integer("total = n; n.times { |i| total += kernel(i) }; total");
    looping.has("UnrollRecursion missed, HasLoop").has("VersionRecursion missed, HasLoop");
}

#[test]
fn a_loop_is_versioned_unless_it_always_calls() {
    Kernel::of_integer("total = 0; i = 0; (total += i * i; i += 1) while i < n; total")
        .has("VersionLoop done")
        .has("fits int_mul");
    Kernel::of_integer("i = 0; (puts i; i += 1) while i < n")
        .has("VersionLoop missed, CallsOnEveryIteration")
        .lacks("fits int");
}

#[test]
fn storage_is_read_before_a_loop_unless_the_loop_can_move_it() {
    Kernel::of_arrays("total = 0.0; a.each { |x| total += x }; total").has("= storage");
    Kernel::of_arrays("total = 0.0; a.each { |x| total += x; a.shift }; total").lacks("= storage");
}

#[test]
fn a_bounds_check_goes_if_its_index_follows_the_counter() {
    Kernel::of_arrays("t = 0.0; $n.times { |i| t += b[i + 1] }; t")
        .has("DropBoundsCheck done")
        .lacks("DropBoundsCheck missed");
    Kernel::of_arrays("t = 0.0; $n.times { |i| t += b[i * i] }; t").has("DropBoundsCheck missed, NotCounted");
    Kernel::of_arrays("t = 0.0; $n.times { |i| t += b[i] if t < 9.0 }; t").has("DropBoundsCheck missed, Conditional");
}

#[test]
fn nil_is_ruled_out_before_a_loop_unless_the_loop_can_store_it() {
    Kernel::of_arrays("$n.times { |i| a[i] += b[i] }").has("DropNilTests done");
    Kernel::of_arrays("$n.times { |i| a[i] += b[i]; a[0] = nil }").has("DropNilTests missed, MayStoreNil");
}

#[test]
fn independent_float_arithmetic_is_vectorised_and_a_sum_is_not() {
    let llvm = |body: &str| {
        let program =
            format!("n = ARGV[0].to_i; a = Array.new(n, 1.5); b = Array.new(n, 2.5); t = 0.0\n{body}\np a[0], t");
        Sandbox::with_main(program).output(&["--cpu", "haswell", "--emit=llvm", "main.rb"])
    };
    assert!(llvm("n.times { |i| a[i] += 3.0 * b[i] }").contains("fadd <4 x double>"));
    assert!(!llvm("n.times { |i| t += 3.0 * b[i] }").contains("fadd <"));
}

#[test]
fn an_overflow_check_goes_where_ranges_allow() {
    Kernel::of_integer("(n & 255) * 3 + 1").has("fitting int_mul").lacks("DropOverflowCheck missed");
    Kernel::of_integer("n * 3").has("DropOverflowCheck missed, Unbounded");
}

#[test]
fn an_object_goes_unless_it_escapes() {
    Kernel::of_integer("point = Point.new(n, 2); point.x ^ point.y").lacks("= new");
    Kernel::of_integer("point = $kept = Point.new(n, 2); point.x").has("RemoveAllocation missed, Stored");
    Kernel::of_integer("Point.new(n, 2)").has("RemoveAllocation missed, Returned");
}

#[test]
fn an_object_is_made_only_on_the_path_that_keeps_it() {
    let source = "point = Point.new(n, 2); raise ArgumentError, point.inspect if point.x == 7; point.y";
    Kernel::of_integer(source).has("= new").lacks("RemoveAllocation missed");
}

#[test]
fn objects_that_meet_go_unless_one_is_not_new() {
    let walk = |start| Kernel::of_integer(&format!("at = {start}; n.times {{ at = Point.new(at.y, at.x) }}; at.x"));
    walk("Point.new(1, 2)").lacks("= new");
    walk("($kept = Point.new(1, 2))").has("RemoveAllocation missed, MergedWithOthers");
}

#[test]
fn a_character_is_not_made_unless_it_is_kept() {
    let scan = |body| Kernel::with_body(&format!("t = 0; s.size.times {{ |i| {body} }}; t"), "s", "$n.to_s");
    scan("t += 1 if s[i] == '7'").has("VersionLoop done").lacks("RemoveAllocation missed");
    scan("$kept = s[i]").has("RemoveAllocation missed, Stored");
}

#[test]
fn a_literal_is_shared_unless_it_can_change() {
    let allocations = |body: &str| {
        let llvm = Sandbox::with_main(format!("s = ARGV[0].to_s\n{body}\np $found, $kept"))
            .output(&["--emit=llvm", "main.rb"]);
        llvm.split("\ndefine ")
            .find(|function| function.lines().next().unwrap().contains("<main>"))
            .unwrap()
            .matches("new_string")
            .count()
    };
    assert_eq!(allocations("$found = s.include?('needle')") + 1, allocations("$found = s.include?($kept = 'needle')"));
}

#[test]
fn masked_arithmetic_stays_in_a_word() {
    let hash = |mask| Kernel::of_integer(&format!("h = 5; n.times {{ |i| h = ((h ^ i) * 0x100_0000_01b3){mask} }}; h"));
    hash(" & 0xffff_ffff_ffff_ffff").has("UnboxWord done").has("raw int_mul").lacks("= int_mul");
    hash(" & 0x1_ffff_ffff_ffff_ffff").lacks("raw int_mul").has("DropOverflowCheck missed, Unbounded");
}

#[test]
fn a_product_is_fused_with_its_modulus_unless_it_is_kept() {
    Kernel::of_integer("n * n % 1_000_000_007").has("FuseModulo done");
    Kernel::of_integer("($kept = n * n) % 1_000_000_007").has("FuseModulo missed, ProductIsKept");
}

#[test]
fn a_global_is_not_stored_unless_it_is_read() {
    Kernel::of_integer("$last = n").lacks("globalset");
    Kernel::of_integer("before = $last; $last = n; before").has("globalset");
}
