//! The emitter: the little of LLVM that lowering needs, without its lifetimes and its errors.
//!
//! A compile is the end of the process, so contexts are leaked rather than torn down.
#![allow(unsafe_code)]

mod backend;
mod instructions;

pub use backend::{Machine, host_cpu};
pub use instructions::{Alias, Binary, Cast, Compare, Label, Phi, Val};

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::types::{BasicMetadataTypeEnum, BasicType, BasicTypeEnum};
use inkwell::values::{BasicValueEnum, FunctionValue, GlobalValue, MetadataValue};
use inkwell::{AddressSpace, GlobalVisibility};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ty {
    I1,
    I8,
    I32,
    I64,
    F64,
    Ptr,
}

/// LLVM's numbers, from `llvm/IR/CallingConv.h`.
#[derive(Clone, Copy, Default)]
pub enum Convention {
    #[default]
    C = 0,
    Fast = 8,
    /// The callee saves nearly every general register, so a rare call costs its caller nothing.
    PreserveMost = 14,
}

/// What a function does to memory that generated code can see.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Memory {
    /// Its result depends only on its arguments.
    None,
    /// It may also allocate, and change state of its own.
    Reads,
    #[default]
    Writes,
}

#[derive(Default)]
pub struct Prototype {
    pub params: Vec<Ty>,
    pub results: Vec<Ty>,
    pub convention: Convention,
    pub memory: Memory,
}

#[derive(Clone, Copy)]
pub struct Callee(FunctionValue<'static>);

pub enum Datum {
    Bytes(Vec<u8>),
    Word(i64),
    /// So many bytes past a symbol.
    Address(String, i64),
}

/// One LLVM module, with a context of its own.
pub struct Unit {
    context: &'static Context,
    module: Module<'static>,
    builder: Builder<'static>,
    machine: Machine,
    optimize: bool,
    function: Option<FunctionValue<'static>>,
    /// Whether the current function is optimised, and so has a use for hints.
    takes_hints: bool,
    alias_types: FxHashMap<Option<Alias>, MetadataValue<'static>>,
    assembly: String,
}

// SAFETY: everything in a unit belongs to its own context, so LLVM shares nothing between units. Values and
// labels are used only while the unit is being built, on the thread that made it.
unsafe impl Send for Unit {}

impl Unit {
    pub fn new(machine: &Machine, optimize: bool) -> Unit {
        let context = Box::leak(Box::new(Context::create()));
        Unit {
            module: context.create_module("program"),
            builder: context.create_builder(),
            context,
            machine: machine.clone(),
            optimize,
            function: None,
            takes_hints: false,
            alias_types: FxHashMap::default(),
            assembly: String::new(),
        }
    }

    fn ty(&self, ty: Ty) -> BasicTypeEnum<'static> {
        match ty {
            Ty::I1 => self.context.bool_type().into(),
            Ty::I8 => self.context.i8_type().into(),
            Ty::I32 => self.context.i32_type().into(),
            Ty::I64 => self.context.i64_type().into(),
            Ty::F64 => self.context.f64_type().into(),
            Ty::Ptr => self.context.ptr_type(AddressSpace::default()).into(),
        }
    }

    fn attribute(&self, name: &str, value: u64) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
    }

    /// The function with this name, which may be one of LLVM's intrinsics.
    pub fn declare(&self, name: &str, prototype: impl FnOnce() -> Prototype) -> Callee {
        Callee(self.module.get_function(name).unwrap_or_else(|| self.add_function(name, &prototype())))
    }

    fn add_function(&self, name: &str, prototype: &Prototype) -> FunctionValue<'static> {
        let params: Vec<BasicMetadataTypeEnum> = prototype.params.iter().map(|&ty| self.ty(ty).into()).collect();
        let results: Vec<BasicTypeEnum> = prototype.results.iter().map(|&ty| self.ty(ty)).collect();
        let ty = match results[..] {
            [] => self.context.void_type().fn_type(&params, false),
            [only] => only.fn_type(&params, false),
            _ => self.context.struct_type(&results, false).fn_type(&params, false),
        };
        let function = self.module.add_function(name, ty, None);
        if name.starts_with("llvm.") {
            return function;
        }
        function.set_call_conventions(prototype.convention as u32);
        function.as_global_value().set_visibility(GlobalVisibility::Hidden);
        let add = |place, name, value| function.add_attribute(place, self.attribute(name, value));
        add(AttributeLoc::Function, "nounwind", 0);
        // Two bits for each kind of memory, from `llvm/Support/ModRef.h`: read, then write. The second kind is
        // the memory that the module cannot reach.
        match prototype.memory {
            Memory::None => [("memory", 0), ("willreturn", 0)]
                .into_iter()
                .for_each(|(name, value)| add(AttributeLoc::Function, name, value)),
            Memory::Reads => add(AttributeLoc::Function, "memory", 0b01_01_01_01_11_01),
            Memory::Writes => {}
        }
        let flags = prototype.params.iter().zip(0..).filter(|(ty, _)| **ty == Ty::I1);
        flags.for_each(|(_, position)| add(AttributeLoc::Param(position), "zeroext", 0));
        function
    }

    /// Starts the body of a function, and gives its parameters.
    pub fn define(&mut self, Callee(function): Callee, optimize: bool) -> Vec<Val> {
        let add = |attribute| function.add_attribute(AttributeLoc::Function, attribute);
        // Backtraces walk frame pointers, and need each call to stay a call of its own.
        add(self.context.create_string_attribute("frame-pointer", "all"));
        add(self.context.create_string_attribute("disable-tail-calls", "true"));
        add(self.attribute("noinline", 0));
        if !optimize {
            add(self.attribute("optnone", 0));
        }
        (self.function, self.takes_hints) = (Some(function), optimize);
        self.enter(self.label());
        function.get_param_iter().map(Val).collect()
    }

    pub fn make_private(&self, Callee(function): Callee) {
        function.as_global_value().set_visibility(GlobalVisibility::Default);
        function.set_linkage(Linkage::Internal);
    }

    pub fn make_public(&self, Callee(function): Callee) {
        function.as_global_value().set_visibility(GlobalVisibility::Default);
    }

    fn add_global(&self, name: &str, ty: BasicTypeEnum<'static>) -> GlobalValue<'static> {
        let global = self.module.add_global(ty, None, name);
        global.set_visibility(GlobalVisibility::Hidden);
        global.set_alignment(8);
        global
    }

    /// The address of a symbol, defined here or elsewhere.
    pub fn symbol(&self, name: &str) -> Val {
        let known = self.module.get_global(name).or_else(|| Some(self.module.get_function(name)?.as_global_value()));
        // An array of no length stands for data of any size.
        let global = known.unwrap_or_else(|| self.add_global(name, self.context.i8_type().array_type(0).into()));
        Val(global.as_pointer_value().into())
    }

    pub fn define_data(&self, name: &str, data: &[Datum], is_writable: bool) {
        let constant = |datum: &Datum| -> BasicValueEnum {
            match datum {
                Datum::Bytes(bytes) => self.context.const_string(bytes, false).into(),
                Datum::Word(word) => self.int(Ty::I64, *word).0,
                Datum::Address(symbol, offset) => self.offset(self.symbol(symbol), *offset).0,
            }
        };
        let content = self.context.const_struct(&data.iter().map(constant).collect::<Vec<_>>(), true);
        let global = self.add_global("", content.get_type().into());
        global.set_initializer(&content);
        global.set_constant(!is_writable);
        if let Some(declared) = self.module.get_global(name) {
            declared.as_pointer_value().replace_all_uses_with(global.as_pointer_value());
            // SAFETY: nothing refers to the declaration any more.
            unsafe { declared.delete() };
        }
        global.set_name(name);
    }

    /// Adds a row to a section: the distance from the row to the named function's start, then a number.
    pub fn mark_function(&mut self, name: &str, section: &str, number: u32) {
        self.assembly += &row(section, &format!("\"{name}\""), number);
    }

    /// Adds a row to a section: the distance from the row to this place in the code, then a number.
    pub fn mark_here(&self, section: &str, number: u32) {
        let ty = self.context.void_type().fn_type(&[], false);
        let text = format!("1:\n{}", row(section, "1b", number));
        let code = self.context.create_inline_asm(ty, text, String::new(), true, false, None, false);
        let call = self.builder.build_indirect_call(ty, code, &[], "").expect(instructions::WELL_FORMED);
        // It touches only memory that the module cannot reach, which keeps it in order with calls.
        call.add_attribute(AttributeLoc::Function, self.attribute("memory", 0b11_00));
        call.add_attribute(AttributeLoc::Function, self.attribute("nomerge", 0));
    }
}

/// `R` keeps the linker from dropping the section.
fn row(section: &str, address: &str, number: u32) -> String {
    format!(".pushsection {section},\"aR\",@progbits\n.balign 4\n.long {address} - .\n.long {number}\n.popsection\n")
}
