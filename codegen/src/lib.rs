#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Llvm,
    Bitcode,
    Assembly,
    Object,
    Objects,
}
pub struct Options {
    pub optimize: bool,
    pub cpu: Option<String>,
    pub verify: bool,
    pub output: Output,
}
pub fn compile(_: &ir::Executable, _: &ir::source::Sources, _: &Options) -> Result<Vec<Vec<u8>>, String> {
    Err("no code generator".into())
}
pub fn host_cpu() -> String {
    inkwell::targets::TargetMachine::get_host_cpu_name().to_string()
}
