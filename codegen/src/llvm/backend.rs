//! Optimises a finished unit and turns it into machine code.

use super::Unit;
use crate::{Options, Output};
use inkwell::OptimizationLevel;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine};

/// Much less than `default<O2>`, whose inlining and scalar replacement are done already. `bonus-inst-threshold=0`
/// keeps two guards from being merged into one, which would take an overflow out of the flags.
const PASSES: &str = "function(\
    early-cse<memssa>, simplifycfg<bonus-inst-threshold=0>, instcombine<no-verify-fixpoint>, \
    jump-threading, correlated-propagation, simplifycfg<bonus-inst-threshold=0>, \
    loop-mssa(loop-rotate, licm<allowspeculation>), loop(indvars, loop-idiom, loop-deletion), \
    gvn, dse, adce, instcombine<no-verify-fixpoint>, loop-vectorize, loop-load-elim, \
    simplifycfg<bonus-inst-threshold=0;switch-to-lookup;no-keep-loops;switch-range-to-icmp>, slp-vectorizer, \
    instcombine<no-verify-fixpoint>)";

#[derive(Clone)]
pub struct Machine {
    cpu: String,
    features: String,
}

/// The name and features of this machine's processor.
pub fn host_cpu() -> String {
    let Machine { cpu, features } = Machine::host();
    format!("{cpu} {features}")
}

/// LLVM would otherwise print its own complaint and abort, and its C interface has no way to ask.
fn is_known_cpu(name: &str) -> bool {
    unsafe extern "C" {
        /// `llvm::X86::parseArchX86(StringRef, bool)`, which gives zero for none.
        #[link_name = "_ZN4llvm3X8612parseArchX86ENS_9StringRefEb"]
        fn parse_arch(name: *const u8, length: usize, only_64_bit: bool) -> u32;
    }
    // SAFETY: a `StringRef` is passed as its pointer and its length, and the name is only read.
    unsafe { parse_arch(name.as_ptr(), name.len(), true) != 0 }
}

impl Machine {
    fn host() -> Machine {
        Machine {
            cpu: TargetMachine::get_host_cpu_name().to_string(),
            features: TargetMachine::get_host_cpu_features().to_string(),
        }
    }

    pub fn new(cpu: Option<&str>) -> Result<Machine, String> {
        Target::initialize_x86(&InitializationConfig { disassembler: false, ..InitializationConfig::default() });
        match cpu {
            None => Ok(Machine::host()),
            Some(cpu) if is_known_cpu(cpu) => Ok(Machine { cpu: cpu.into(), features: String::new() }),
            Some(cpu) => Err(format!("`{cpu}` is not an x86-64 processor; try `native`, `x86-64-v3` or `haswell`")),
        }
    }

    fn target(&self, optimize: bool) -> Result<TargetMachine, String> {
        let triple = TargetMachine::get_default_triple();
        let level = if optimize { OptimizationLevel::Default } else { OptimizationLevel::None };
        let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
        let machine = target.create_target_machine(
            &triple,
            &self.cpu,
            &self.features,
            level,
            RelocMode::Static,
            CodeModel::Small,
        );
        machine.ok_or_else(|| format!("cannot generate code for {triple}"))
    }
}

impl Unit {
    pub fn finish(self, options: &Options) -> Result<Vec<u8>, String> {
        let this = std::mem::ManuallyDrop::new(self);
        let (module, machine) = (&this.module, this.machine.target(this.optimize)?);
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        module.set_inline_assembly(&this.assembly);
        if options.verify
            && let Err(problem) = module.verify()
        {
            panic!("invalid LLVM: {}", problem.to_string_lossy());
        }
        if this.optimize {
            let tuning = PassBuilderOptions::create();
            tuning.set_loop_vectorization(true);
            tuning.set_loop_slp_vectorization(true);
            module.run_passes(&PASSES.replace(' ', ""), &machine, tuning).map_err(|error| error.to_string())?;
        }
        let file_type = match options.output {
            Output::Llvm => return Ok(module.print_to_string().to_bytes().into()),
            Output::Bitcode => return Ok(module.write_bitcode_to_memory().as_slice().into()),
            Output::Assembly => FileType::Assembly,
            Output::Object | Output::Objects => FileType::Object,
        };
        Ok(machine.write_to_memory_buffer(module, file_type).map_err(|error| error.to_string())?.as_slice().into())
    }
}
